package dev.irmill.codegen.legalize;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** Turns arithmetic on {@code i1} into logic. */
final class Booleans {
    private Booleans() {}

    static @Nullable Value expand(Emitter emit, Instruction at) {
        Value left = at.operand(0);
        Value right = at.operand(1);
        if (!left.type().isInt(1) && !(Registers.isMask(left.type()) && emit.hasRegistersFor(left.type()))) {
            return null;
        }
        return switch (at.opcode()) {
            case ADD, SUB -> emit.xor(left, right);
            case MUL -> emit.and(left, right);
            case UREM, SREM -> left.type().zero();
            case ICMP -> compare(emit, at.predicate(), left, right);
            default -> left; // The only divisor is true, and the only shift is by 0.
        };
    }

    /** As a signed number, true is less than false. */
    private static Value compare(Emitter emit, Predicate predicate, Value left, Value right) {
        return switch (predicate) {
            case NE -> emit.xor(left, right);
            case UGT, SLT -> emit.and(left, emit.not(right));
            case ULT, SGT -> emit.and(emit.not(left), right);
            case UGE, SLE -> emit.or(left, emit.not(right));
            case ULE, SGE -> emit.or(emit.not(left), right);
            default -> emit.not(emit.xor(left, right));
        };
    }
}
