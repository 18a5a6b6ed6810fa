package dev.irmill.opt.analysis;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** A condition that holds exactly when a value lies in a range. */
public record RangeCheck(Value subject, Range range) {
    /** Reads a compare with a constant, looking through the addition of a constant. */
    public static @Nullable RangeCheck of(Value condition) {
        Instruction compare = Forms.as(condition, Opcode.ICMP);
        if (compare == null) {
            return null;
        }
        Value subject = compare.operand(0);
        ConstantInt bound = Forms.number(compare.operand(1));
        if (bound == null) {
            return null;
        }
        Range range = Range.satisfying(compare.predicate(), bound.unsigned(), bound.width());
        Instruction add = Forms.as(subject, Opcode.ADD);
        ConstantInt offset = add == null ? null : Forms.number(add.operand(1));
        if (add != null && offset != null) {
            return new RangeCheck(add.operand(0), range.plus(-offset.unsigned()));
        }
        return new RangeCheck(subject, range);
    }

    /** The range in which the subject lies when the condition has this value. */
    public Range when(boolean truth) {
        return truth ? range : range.complement();
    }
}
