package dev.irmill.opt.peephole.vector;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.ConstantFolder;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.arithmetic.IntrinsicRewrites;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import dev.irmill.opt.peephole.rewriter.Simplifier;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows fields through {@code insertvalue} and {@code extractvalue}. */
public final class AggregateRewrites {
    private static final int MAX_CHAIN = 16;

    private AggregateRewrites() {}

    public static @Nullable Value simplify(Instruction instruction, Simplifier simplifier) {
        if (instruction.opcode() == Opcode.INSERT_VALUE) {
            return simplifier.fired(Rewrite.AGGREGATE_REBUILT, original(instruction));
        }
        Value holder = skipUnrelated(instruction.operand(0), instruction.indices());
        Instruction insert = Forms.as(holder, Opcode.INSERT_VALUE);
        if (insert != null && insert.indices().equals(instruction.indices())) {
            return simplifier.fired(Rewrite.EXTRACT_INSERTED, insert.operand(1));
        }
        return holder instanceof Constant constant
                ? simplifier.fired(
                        Rewrite.EXTRACT_INSERTED,
                        ConstantFolder.fold(instruction, new Constant[] {constant}, simplifier.layout()))
                : null;
    }

    private static boolean startsWith(List<Integer> path, List<Integer> prefix) {
        return path.size() >= prefix.size() && path.subList(0, prefix.size()).equals(prefix);
    }

    /** Goes back past the insertions that leave this field alone. */
    private static Value skipUnrelated(Value aggregate, List<Integer> field) {
        Value at = aggregate;
        for (int i = 0;
                i < MAX_CHAIN && at instanceof Instruction insert && insert.opcode() == Opcode.INSERT_VALUE;
                i++) {
            if (startsWith(field, insert.indices()) || startsWith(insert.indices(), field)) {
                break;
            }
            at = insert.operand(0);
        }
        return at;
    }

    /** The aggregate that a chain of insertions puts together again from its own fields. */
    private static @Nullable Value original(Instruction last) {
        if (last.operand(1) instanceof Poison) {
            return last.operand(0);
        }
        Instruction field = Forms.as(last.operand(1), Opcode.EXTRACT_VALUE);
        if (field == null || field.operand(0).type() != last.type()) {
            return null;
        }
        Value whole = field.operand(0);
        BitSet covered = new BitSet();
        Value at = last;
        for (int i = 0;
                i < MAX_CHAIN
                        && at != whole
                        && at instanceof Instruction insert
                        && insert.opcode() == Opcode.INSERT_VALUE;
                i++) {
            Instruction extract = Forms.as(insert.operand(1), Opcode.EXTRACT_VALUE);
            if (extract == null
                    || extract.operand(0) != whole
                    || !extract.indices().equals(insert.indices())) {
                break;
            }
            if (insert.indices().size() == 1 && insert.indices().get(0) < MAX_CHAIN) {
                covered.set(insert.indices().get(0));
            }
            at = insert.operand(0);
        }
        return at == whole
                        || at instanceof Poison
                        || covered.cardinality() == last.type().elementCount()
                ? whole
                : null;
    }

    public static @Nullable Value combineExtract(Instruction extract, Rewriter rewriter) {
        List<Integer> field = extract.indices();
        Value holder = skipUnrelated(extract.operand(0), field);
        if (holder != extract.operand(0)) {
            return rewriter.fired(Rewrite.EXTRACT_SKIPS_INSERT, rewriter.setOperand(extract, 0, holder));
        }
        if (!(holder instanceof Instruction source)) {
            return null;
        }
        if (source.opcode() == Opcode.INSERT_VALUE
                && field.size() > source.indices().size()
                && startsWith(field, source.indices())) {
            Instruction inner = Instructions.extractValue(
                    source.operand(1), field.subList(source.indices().size(), field.size()));
            return rewriter.fired(Rewrite.EXTRACT_INSERTED, rewriter.builder().emit(inner));
        }
        return source.opcode() == Opcode.CALL ? IntrinsicRewrites.combineExtract(extract, source, rewriter) : null;
    }

    /** Drops an earlier insertion that this one overwrites. */
    public static @Nullable Value combineInsert(Instruction insert, Rewriter rewriter) {
        Instruction user = insert;
        for (int i = 0; i < MAX_CHAIN; i++) {
            Instruction earlier = Forms.as(user.operand(0), Opcode.INSERT_VALUE);
            if (earlier == null) {
                return null;
            }
            if (startsWith(earlier.indices(), insert.indices())) {
                rewriter.setOperand(user, 0, earlier.operand(0));
                rewriter.fired(Rewrite.INSERT_OVERWRITTEN);
                return insert;
            }
            if (!earlier.hasOneUse()) {
                return null;
            }
            user = earlier;
        }
        return null;
    }
}
