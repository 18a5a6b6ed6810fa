package dev.irmill.opt.peephole.fp;

import static dev.irmill.ir.fp.FloatClass.INFINITY;
import static dev.irmill.ir.fp.FloatClass.NAN;
import static dev.irmill.ir.fp.FloatClass.QUIET_NAN;
import static dev.irmill.ir.fp.FloatClass.SIGNALING_NAN;
import static dev.irmill.ir.fp.FloatClass.ZERO;

import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataValue;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.FloatEvaluation;
import dev.irmill.ir.fp.ConstrainedCall;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.ir.fp.Rounding;
import dev.irmill.opt.pass.HeldReport;
import dev.irmill.opt.pass.Reporter;
import dev.irmill.opt.pass.Rewrite;
import org.jspecify.annotations.Nullable;

/** Decides when a call of {@code llvm.experimental.constrained.*} can go. */
public final class ConstrainedCalls {
    private final FloatFacts values;
    private final FloatFacts atRunTime;

    ConstrainedCalls(FloatFacts values, FloatFacts atRunTime) {
        this.values = values;
        this.atRunTime = atRunTime;
    }

    /**
     * Answers whether a call is replaceable and free of side effects.
     *
     * <p>An answer promises both: its value can stand for every use of the call, whatever the dynamic rounding mode
     * is, and the call can be erased, because it is not strict or is proved to raise nothing. An unused call is
     * replaceable by anything, and gets poison. {@code nnan} and {@code ninf} never excuse an exception.
     *
     * <p>This holds for constrained intrinsics only; any other instruction gets null. In particular a libm call whose
     * value is known may still set {@code errno}. The answer may take an evaluation, so {@link Effects#isTriviallyDead}
     * does not ask for it, and keeps every strict call.
     */
    public @Nullable Value replacement(Instruction call, Reporter reporter) {
        ConstrainedCall constrained = ConstrainedCall.of(call);
        if (constrained == null || !call.callSite().bundles().isEmpty()) {
            return null;
        }
        FloatEvaluation evaluation = FloatEvaluation.of(call, constrained);
        boolean quiet = evaluation != null ? !evaluation.mayRaise() : raisesNothing(call, constrained.operation());
        if (constrained.strict() && !quiet) {
            return null;
        }
        if (call.isUnused()) {
            return reporter.fired(Rewrite.CONSTRAINED_UNUSED, call.type().poison());
        }
        if (evaluation != null) {
            return reporter.fired(Rewrite.CONSTRAINED_FOLD, evaluation.result());
        }
        return switch (constrained.operation()) {
            case FADD, FSUB, FMUL, FDIV, FREM, FLOOR, CEIL, TRUNC, ROUND, ROUNDEVEN, RINT, NEARBYINT -> {
                HeldReport held = new HeldReport();
                Value result = Identities.simplify(
                        call, constrained.operation(), constrained.mayRound(Rounding.DOWNWARD), values, held);
                yield result != null && mayLeaveSignaling(call, result) ? held.passTo(reporter, result) : null;
            }
            default -> null;
        };
    }

    /** Only code that ignores exceptions may see a signalling NaN where the call would have quieted it. */
    private boolean mayLeaveSignaling(Instruction call, Value replacement) {
        return call.has(Flags.NNAN)
                || values.isNever(replacement, SIGNALING_NAN)
                || (call.operand(call.argumentCount() - 1) instanceof MetadataValue behavior
                        && behavior.metadata().equals(new Metadata.Text("fpexcept.ignore")));
    }

    /** A proof by the operands' classes. */
    private boolean raisesNothing(Instruction call, FloatOperation operation) {
        Value left = call.operand(0);
        Value right = call.operand(Math.min(1, operation.arity() - 1));
        if (operation == FloatOperation.SITOFP || operation == FloatOperation.UITOFP) {
            return FloatValue.supports(call.type())
                    && atRunTime.convertsExactly(left, operation == FloatOperation.SITOFP, call.type());
        }
        int a = atRunTime.classes(left);
        int b = atRunTime.classes(right);
        boolean mayFlush = ((a | b) & FloatClass.SUBNORMAL) != 0
                && !atRunTime.denormals(left.type()).isIeee();
        if (((a | b) & SIGNALING_NAN) != 0 || mayFlush) {
            return false;
        }
        boolean byNaN = isOnly(a, QUIET_NAN) || isOnly(b, QUIET_NAN);
        return switch (operation) {
            case FCMP, FPEXT, FLOOR, CEIL, TRUNC, ROUND, ROUNDEVEN, NEARBYINT, MINNUM, MAXNUM, MINIMUM, MAXIMUM -> true;
            case FCMPS -> ((a | b) & NAN) == 0;
            case RINT -> atRunTime.isWhole(left);
            case SQRT -> isOnly(a, ZERO | QUIET_NAN | FloatClass.POSITIVE_INFINITY);
            case FADD, FSUB -> byNaN || addsExactly(a, b) || addsExactly(b, a);
            case FMUL -> byNaN || isUnit(left) || isUnit(right) || multipliesExactly(a, b) || multipliesExactly(b, a);
            case FDIV -> byNaN || isUnit(right) || (isOnly(a, ZERO) && (b & ZERO) == 0);
            case FREM -> byNaN || ((a & INFINITY) == 0 && (b & ZERO) == 0);
            default -> false;
        };
    }

    private static boolean isOnly(int classes, int allowed) {
        return (classes & ~allowed) == 0;
    }

    private static boolean addsExactly(int one, int other) {
        return isOnly(one, ZERO | QUIET_NAN) || (isOnly(one, INFINITY) && (other & INFINITY) == 0);
    }

    private static boolean multipliesExactly(int one, int other) {
        return (isOnly(one, ZERO) && (other & INFINITY) == 0) || (isOnly(one, INFINITY) && (other & ZERO) == 0);
    }

    private static boolean isUnit(Value value) {
        return FloatForms.isNumber(value, 1) || FloatForms.isNumber(value, -1);
    }
}
