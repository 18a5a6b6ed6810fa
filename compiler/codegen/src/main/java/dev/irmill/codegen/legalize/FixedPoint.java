package dev.irmill.codegen.legalize;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** Expands the fixed-point products and quotients, in integers that are wide enough to be exact. Both round down. */
final class FixedPoint {
    private FixedPoint() {}

    /** Null if the call is of none of them. */
    static @Nullable Value expand(Emitter emit, Instruction call) {
        return switch (call.intrinsic()) {
            case SMUL_FIX -> wrap(emit, call, product(emit, call, true));
            case UMUL_FIX -> wrap(emit, call, product(emit, call, false));
            case SMUL_FIX_SAT -> clamp(emit, call, product(emit, call, true), true);
            case UMUL_FIX_SAT -> clamp(emit, call, product(emit, call, false), false);
            case SDIV_FIX -> wrap(emit, call, quotient(emit, call, true));
            case UDIV_FIX -> wrap(emit, call, quotient(emit, call, false));
            case SDIV_FIX_SAT -> clamp(emit, call, quotient(emit, call, true), true);
            case UDIV_FIX_SAT -> clamp(emit, call, quotient(emit, call, false), false);
            default -> null;
        };
    }

    private static long scaleOf(Emitter emit, Instruction call, boolean signed) {
        long scale = ((ConstantInt) call.operand(2)).unsigned();
        if (scale > call.type().scalarBits() - (signed ? 1 : 0)) {
            throw emit.refuse("a scale of " + scale + " in " + call.callee());
        }
        return scale;
    }

    private static Value doubled(Emitter emit, Instruction call, int operand, boolean signed) {
        return emit.resize(call.operand(operand), 2 * call.type().scalarBits(), signed);
    }

    private static Value product(Emitter emit, Instruction call, boolean signed) {
        Value full = emit.mul(doubled(emit, call, 0, signed), doubled(emit, call, 1, signed));
        long scale = scaleOf(emit, call, signed);
        return signed ? emit.ashr(full, scale) : emit.lshr(full, scale);
    }

    private static Value quotient(Emitter emit, Instruction call, boolean signed) {
        Value dividend = emit.shl(doubled(emit, call, 0, signed), scaleOf(emit, call, signed));
        Value divisor = doubled(emit, call, 1, signed);
        Value quotient = emit.builder.binary(signed ? Opcode.SDIV : Opcode.UDIV, dividend, divisor);
        if (!signed) {
            return quotient;
        }
        Value inexact = emit.compare(Predicate.NE, emit.mul(quotient, divisor), dividend);
        Value negative = emit.compare(Predicate.SLT, emit.xor(dividend, divisor), 0);
        return emit.sub(quotient, emit.unsigned(emit.and(inexact, negative), quotient.type()));
    }

    private static Value wrap(Emitter emit, Instruction call, Value exact) {
        return emit.unsigned(exact, call.type());
    }

    private static Value clamp(Emitter emit, Instruction call, Value exact, boolean signed) {
        Constant most = Emitter.lowBits(exact.type(), call.type().scalarBits() - (signed ? 1 : 0));
        Value below = emit.intrinsic(signed ? Intrinsic.SMIN : Intrinsic.UMIN, exact, most);
        return wrap(emit, call, signed ? emit.intrinsic(Intrinsic.SMAX, below, emit.not(most)) : below);
    }
}
