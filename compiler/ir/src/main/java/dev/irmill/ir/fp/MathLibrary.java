package dev.irmill.ir.fp;

import dev.irmill.ir.Builtins;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Recognizes calls of C's math library, and knows when they set {@code errno}. */
public final class MathLibrary {
    /** @param suffix {@code f}, {@code l} or none: what the name says of the type */
    private record Entry(FloatOperation operation, String suffix) {}

    private static final String SAME_NAME =
            "fabs copysign fma fdim sqrt floor ceil trunc round roundeven rint nearbyint"
                    + " sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10 log1p cbrt pow ldexp"
                    + " lrint llrint lround llround ilogb";

    private static final Map<String, Entry> BY_NAME = new HashMap<>();

    static {
        for (String name : SAME_NAME.split(" ", -1)) {
            define(name, Objects.requireNonNull(FloatOperation.named(name)));
        }
        define("fmod", FloatOperation.FREM);
        define("fmin", FloatOperation.MINNUM);
        define("fmax", FloatOperation.MAXNUM);
        define("scalbn", FloatOperation.LDEXP);
    }

    private MathLibrary() {}

    private static void define(String name, FloatOperation operation) {
        for (String suffix : List.of("", "f", "l")) {
            BY_NAME.put(name + suffix, new Entry(operation, suffix));
        }
    }

    /** What a call computes, if its callee has the name and signature of a library function and may be taken as one. */
    static @Nullable FloatOperation operationOf(Instruction call) {
        Function callee = call.calledFunction();
        if (callee == null || call.operandCount() < 2 || !call.operand(0).type().isFloat()) {
            return null;
        }
        Entry entry = BY_NAME.get(callee.name());
        if (entry == null
                || !hasSignature(callee.type(), entry)
                || Builtins.nameOf(call).isEmpty()) {
            return null;
        }
        return entry.operation();
    }

    private static boolean hasSignature(FunctionType type, Entry entry) {
        FloatOperation operation = entry.operation();
        List<Type> parameters = type.parameters();
        if (type.isVarArgs() || parameters.size() != operation.arity()) {
            return false;
        }
        Type real = parameters.get(0);
        for (Type parameter : parameters.subList(1, parameters.size())) {
            if (operation == FloatOperation.LDEXP ? !parameter.isInt() : parameter != real) {
                return false;
            }
        }
        boolean givesInteger = operation == FloatOperation.LRINT
                || operation == FloatOperation.LROUND
                || operation == FloatOperation.ILOGB;
        FloatFormat format = FloatValue.formatOf(real);
        boolean formatFits = switch (entry.suffix()) {
            case "f" -> format == FloatFormat.FLOAT;
            case "l" -> format.bits() >= Long.SIZE;
            default -> format == FloatFormat.DOUBLE;
        };
        return formatFits && (givesInteger ? type.result().isInt() : type.result() == real);
    }

    /** Whether some operands make the library function report an error. */
    public static boolean canFail(FloatOperation operation) {
        return !operation.isSignChange() && !operation.isRounding() && !operation.isExtremum();
    }

    /** Whether the library function may report a domain, pole or range error for these operands and this result. */
    public static boolean mayFail(FloatOperation operation, List<FloatValue> operands, FloatValue result) {
        int classes = 0;
        for (FloatValue operand : operands) {
            classes |= operand.classify();
        }
        if (!canFail(operation) || (classes & FloatClass.NAN) != 0) {
            return false;
        }
        if (result.isZero()) {
            return switch (operation) {
                case EXP, EXP2, EXP10, POW, ATAN2, LDEXP, FMA ->
                    operands.get(0).is(FloatClass.FINITE & ~FloatClass.ZERO);
                default -> false;
            };
        }
        return result.isInfinite() ? (classes & FloatClass.INFINITY) == 0 : !result.is(FloatClass.NORMAL);
    }
}
