package dev.irmill.x86.select;

import dev.irmill.codegen.mir.MemoryAnnotation;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.object.Address;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Op;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Folds the arithmetic behind a pointer into a memory operand: base + index * scale + displacement. */
final class Addresses {
    private static final int LONGEST_CHAIN = 8;
    private static final int LARGEST_SCALE = 8;

    /** The most that is gathered as a displacement, which leaves room for a slot's own. */
    private static final long LARGEST_DISPLACEMENT = 1 << 30;

    private final Selection selection;
    private final Values values;
    private final Extensions extensions;
    private final Emitter out;
    private final List<GepOffset.Term> terms = new ArrayList<>();
    private long displacement;

    Addresses(Selection selection, Values values, Extensions extensions) {
        this.selection = selection;
        this.values = values;
        this.extensions = extensions;
        out = selection.out;
    }

    /** The operand for what a load, store or atomic instruction accesses. */
    Rm of(Instruction access) {
        boolean plain = access.isSimpleAccess();
        return build(
                gather(access.pointer()), access.pointer(), plain ? MemoryAnnotation.plain(access.alignment()) : null);
    }

    Rm at(Value pointer) {
        return build(gather(pointer), pointer, null);
    }

    /** The value of a GEP. */
    int compute(Instruction gep) {
        terms.clear();
        GepOffset offset = selection.folding.offsetOf(gep);
        terms.addAll(offset.terms());
        boolean far = !fits(offset.constant());
        displacement = far ? 0 : offset.constant();
        Rm address = build(gatherMore(gep.operand(0)), null, null);
        int result;
        if (Operand.isVirtual(address.base()) && address.index() == Operand.NONE) {
            int base = Operand.index(address.base());
            int bytes = Memory.displacement(address.first());
            result = bytes == 0 ? base : out.binary(Op.ADD, Op.QUAD, base, bytes);
        } else if (Operand.isVirtual(address.base()) && address.first() == Memory.head(0)) {
            int index = Operand.index(address.index());
            result = out.binary(Op.ADD, Op.QUAD, Operand.index(address.base()), Rm.register(index));
        } else {
            result = out.unary(Op.LEA, Op.QUAD, address);
        }
        return far ? out.binary(Op.ADD, Op.QUAD, result, Rm.register(values.number(offset.constant()))) : result;
    }

    private static boolean fits(long bytes) {
        return bytes > -LARGEST_DISPLACEMENT && bytes < LARGEST_DISPLACEMENT;
    }

    private Value gather(Value pointer) {
        terms.clear();
        displacement = 0;
        return gatherMore(pointer);
    }

    /** Collects terms and displacement from a chain of GEPs, and returns the base that is left. */
    private Value gatherMore(Value pointer) {
        Value base = pointer;
        boolean alone = true;
        for (int step = 0; step < LONGEST_CHAIN && base.is(Opcode.GEP); step++) {
            Instruction gep = (Instruction) base;
            GepOffset offset = selection.folding.offsetOf(gep);
            alone &= gep.hasOneUse() && gep.block() == selection.root().block();
            if (!fits(offset.constant())
                    || !fits(displacement + offset.constant())
                    || !(alone || isFree(gep, offset))) {
                break;
            }
            displacement += offset.constant();
            for (int i = 0; i < offset.terms().size(); i++) {
                terms.add(offset.terms().get(i));
            }
            base = gep.operand(0);
        }
        return base;
    }

    /** Whether each user can fold a GEP at no cost, neither in instructions nor, by much, in registers. */
    private boolean isFree(Instruction gep, GepOffset offset) {
        Folding folding = selection.folding;
        if (offset.isConstant()) {
            return !folding.feedsPhi(gep);
        }
        GepOffset.Term term = offset.terms().get(0);
        return terms.isEmpty()
                && offset.terms().size() == 1
                && isScale(term.scale())
                && term.index().type().isInt(Long.SIZE)
                && !folding.escapes(gep)
                && selection.root().opcode() != Opcode.GEP
                && (gep.block() == selection.root().block()
                        || (gep.useCount() <= 2 && folding.isNear(gep, selection.root())));
    }

    private static boolean isScale(long factor) {
        return factor > 0 && factor <= LARGEST_SCALE && Long.bitCount(factor) == 1;
    }

    private Rm build(Value basePointer, @Nullable Value pointer, @Nullable MemoryAnnotation annotation) {
        int segment = pointer == null ? Memory.NO_SEGMENT : segmentOf(pointer);
        if (terms.isEmpty()) {
            long base = base(basePointer, false);
            return new Rm(Memory.head((int) displacement, 0, segment), base, Operand.NONE, annotation);
        }
        GepOffset.Term[] gathered = terms.toArray(new GepOffset.Term[0]);
        for (int i = 0; i < gathered.length; i++) {
            gathered[i] = peel(gathered[i]);
        }
        long base = base(basePointer, true);
        int bytes = (int) displacement;
        for (int i = gathered.length - 1; ; i--) {
            long factor = gathered[i].scale();
            long scale = Math.min(Long.lowestOneBit(factor | LARGEST_SCALE), LARGEST_SCALE);
            scale = Long.bitCount(factor) == 1 && factor > LARGEST_SCALE ? 1 : scale;
            int index = extensions.signExtended(gathered[i].index(), Op.QUAD);
            long scaled = Operand.use(Multiplication.byConstant(out, values, Op.QUAD, index, factor / scale));
            int scaleLog2 = Long.numberOfTrailingZeros(scale);
            if (i == 0) {
                return new Rm(Memory.head(bytes, scaleLog2, segment), base, scaled, annotation);
            }
            Rm partial = new Rm(Memory.head(0, scaleLog2, Memory.NO_SEGMENT), base, scaled, null);
            base = Operand.use(out.unary(Op.LEA, Op.QUAD, partial));
        }
    }

    /** Moves a constant that is added to an index into the displacement, and a shift of it into the scale. */
    private GepOffset.Term peel(GepOffset.Term term) {
        Value index = term.index();
        long scale = term.scale();
        for (int step = 0; step < 2 && index.type().isInt(Long.SIZE); step++) {
            if (!(index instanceof Instruction inner)
                    || !inner.opcode().isIntBinary()
                    || !(inner.operand(1) instanceof ConstantInt number)
                    || inner.block() != selection.root().block()
                    || selection.folding.feedsPhi(inner)) {
                break;
            }
            long constant = number.signed();
            boolean adds = inner.opcode() == Opcode.ADD || (inner.opcode() == Opcode.OR && inner.has(Flags.DISJOINT));
            if (adds && fits(constant) && fits(scale) && fits(displacement + constant * scale)) {
                displacement += constant * scale;
            } else if (inner.opcode() == Opcode.SHL && constant >= 0 && constant <= 3 && isScale(scale << constant)) {
                scale <<= constant;
            } else if (inner.opcode() == Opcode.MUL && inner.hasOneUse()) {
                scale *= constant;
            } else {
                break;
            }
            index = inner.operand(0);
        }
        return index == term.index() ? term : new GepOffset.Term(index, scale);
    }

    private long base(Value pointer, boolean indexed) {
        int slot = values.slotOf(pointer);
        if (slot != Values.NONE) {
            return Operand.slot(slot);
        }
        if (pointer instanceof Constant constant) {
            Address address = values.addressOf(constant);
            Constant symbol = address.base();
            long total = displacement + address.offset();
            if (Values.isNear(address.offset()) && Values.isNear(total)) {
                displacement = total;
                if (symbol == null) {
                    return Operand.NONE;
                }
                boolean relative = !indexed && selection.linking.isDirect(symbol);
                return relative ? selection.function.reference(symbol, Memory.DIRECT) : values.use(symbol);
            }
        }
        return values.use(pointer);
    }

    static int segmentOf(Value pointer) {
        return switch (((PointerType) pointer.type()).addressSpace()) {
            case Memory.GS_SPACE -> Memory.GS;
            case Memory.FS_SPACE -> Memory.FS;
            default -> Memory.NO_SEGMENT;
        };
    }
}
