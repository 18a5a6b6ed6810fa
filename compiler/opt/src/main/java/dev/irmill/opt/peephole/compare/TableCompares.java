package dev.irmill.opt.peephole.compare;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.ConstantFolder;
import dev.irmill.ir.fold.ConstantMemory;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.analysis.Range;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.arithmetic.RangeCompares;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Turns a compare of an entry of a small constant table into a test of its index, where that is a range. */
final class TableCompares {
    private static final int MAX_ENTRIES = 256;

    private TableCompares() {}

    static @Nullable Value combine(Instruction compare, Rewriter rewriter) {
        Instruction load = Forms.sole(compare.operand(0), Opcode.LOAD);
        if (load == null
                || !(compare.operand(1) instanceof Constant bound)
                || !load.isSimpleAccess()
                || load.type().isVector()) {
            return null;
        }
        Constant table = Pointers.constantContents(Pointers.underlyingObject(load.pointer()));
        if (table == null) {
            return null;
        }
        DataLayout layout = rewriter.layout();
        Pointers.Displaced field = Pointers.strip(load.pointer(), layout);
        Instruction gep = Forms.as(field.base(), Opcode.GEP);
        GepOffset offset = gep != null && gep.has(Flags.NUSW) && gep.operand(0) instanceof Symbol
                ? GepOffset.of(gep, layout)
                : null;
        if (offset == null || offset.terms().size() != 1) {
            return null;
        }
        GepOffset.Term term = offset.terms().get(0);
        long start = field.offset() + offset.constant();
        long room = layout.allocSize(table.type()) - layout.storeSize(load.type()) - start;
        boolean plainIndex =
                term.index().type() == layout.indexType(load.pointer().type())
                        && term.index().type().scalarBits() >= Integer.SIZE;
        if (!plainIndex
                || !ValueFacts.tracks(term.index().type())
                || start < 0
                || start >= term.scale()
                || room < 0
                || room / term.scale() >= MAX_ENTRIES) {
            return null;
        }
        int count = (int) (room / term.scale()) + 1;
        BitSet holds = new BitSet();
        for (int i = 0; i < count; i++) {
            Constant entry = ConstantMemory.load(table, start + i * term.scale(), load.type(), layout);
            if (entry == null
                    || !(ConstantFolder.compare(compare.predicate(), entry, bound, 0, layout)
                            instanceof ConstantInt answer)) {
                return null;
            }
            holds.set(i, !answer.isZero());
        }
        Range range = asRange(holds, count, term.index().type().scalarBits());
        return range == null
                ? null
                : rewriter.fired(
                        Rewrite.COMPARE_TABLE_ENTRY, RangeCompares.emit(term.index(), range, rewriter.builder()));
    }

    /** The indices for which the compare holds, if they or the others are consecutive. */
    private static @Nullable Range asRange(BitSet holds, int count, int width) {
        boolean inverted = holds.get(0);
        if (inverted) {
            holds.flip(0, count);
        }
        int first = holds.nextSetBit(0);
        if (first >= 0 && holds.cardinality() != holds.length() - first) {
            return null;
        }
        boolean open = holds.length() == count && first < count - 1;
        Range range = first < 0 ? Range.empty(width) : Range.of(width, first, open ? -1 : holds.length() - 1);
        return inverted ? range.complement() : range;
    }
}
