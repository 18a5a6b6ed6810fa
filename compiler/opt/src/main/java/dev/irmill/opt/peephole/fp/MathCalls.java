package dev.irmill.opt.peephole.fp;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.MathLibrary;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.pass.Reporter;
import dev.irmill.opt.pass.Rewrite;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Rewrites of calls to the math library and its intrinsics. A call that may set {@code errno} is never dropped. */
final class MathCalls {
    private MathCalls() {}

    static @Nullable Value combine(
            Instruction call, FloatOperation operation, FloatFacts facts, IrBuilder builder, Reporter reporter) {
        if (!call.is(Opcode.CALL) || !call.callSite().bundles().isEmpty()) {
            return null;
        }
        Value first = call.operand(0);
        if (operation == FloatOperation.COS || operation == FloatOperation.COSH) {
            FloatOperation source = FloatOperation.of(first);
            return source != null && source.isSignChange()
                    ? reporter.fired(
                            Rewrite.EVEN_FUNCTION,
                            FloatForms.rebuild(call, 0, ((Instruction) first).operand(0), builder))
                    : null;
        }
        boolean cannotFail = operation == FloatOperation.SQRT && facts.isNever(first, FloatClass.BELOW_ZERO);
        if (!cannotFail && !FloatForms.isPure(call, operation)) {
            return null;
        }
        if (call.intrinsic() == Intrinsic.NONE
                && (!MathLibrary.canFail(operation) || operation == FloatOperation.SQRT)) {
            Value[] operands = new Value[operation.arity()];
            Arrays.setAll(operands, call::operand);
            return reporter.fired(
                    Rewrite.LIBRARY_TO_INTRINSIC, FloatForms.build(operation, call.flags(), builder, operands));
        }
        Instruction inner = operation.isExtremum() ? FloatForms.as(first, operation) : null;
        if (inner != null && Forms.isImmediate(inner.operand(1)) && Forms.isImmediate(call.operand(1))) {
            Value bound = FloatForms.build(operation, 0, builder, inner.operand(1), call.operand(1));
            int flags = call.flags() & inner.flags();
            return reporter.fired(
                    Rewrite.MERGE_BOUNDS, FloatForms.build(operation, flags, builder, inner.operand(0), bound));
        }
        if (operation.isRounding() || operation.isExtremum() || operation == FloatOperation.FABS) {
            return reporter.fired(Rewrite.NARROW_FLOAT, Conversions.extendLast(call, operation, facts, builder));
        }
        return switch (operation) {
            case POW, POWI -> reporter.fired(Rewrite.SMALL_POWER, power(call, builder));
            case COPYSIGN -> reporter.fired(Rewrite.COPY_KNOWN_SIGN, copySign(call, facts, builder));
            default -> null;
        };
    }

    private static @Nullable Value power(Instruction call, IrBuilder builder) {
        Value base = call.operand(0);
        int flags = call.flags() & Flags.FAST;
        if (hasExponent(call, 2)) {
            return builder.binary(Opcode.FMUL, base, base, flags);
        }
        if (hasExponent(call, -1)) {
            return builder.binary(Opcode.FDIV, FloatForms.number(base.type(), 1), base, flags);
        }
        boolean root = FloatForms.isNumber(call.operand(1), 0.5) && call.has(Flags.NSZ | Flags.NINF);
        return root ? FloatForms.build(FloatOperation.SQRT, flags, builder, base) : null;
    }

    private static boolean hasExponent(Instruction power, int exponent) {
        ConstantInt whole = Forms.number(power.operand(1));
        return whole != null ? whole.signed() == exponent : FloatForms.isNumber(power.operand(1), exponent);
    }

    private static @Nullable Value copySign(Instruction call, FloatFacts facts, IrBuilder builder) {
        Truth sign = facts.signBit(call.operand(1));
        if (!sign.isKnown()) {
            return null;
        }
        Value magnitude = FloatForms.build(FloatOperation.FABS, call.flags(), builder, call.operand(0));
        return sign == Truth.TRUE ? FloatForms.build(FloatOperation.FNEG, call.flags(), builder, magnitude) : magnitude;
    }
}
