package dev.irmill.prove.semantics;

import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Op;
import dev.irmill.prove.smt.Pool;
import dev.irmill.prove.smt.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The floating-point operations, on one lane, with rounding to nearest and with subnormals.
 *
 * <p>Arithmetic may give any NaN. {@code nnan} and {@code ninf} give poison, and {@code nsz} leaves a zero's sign to
 * choice. The flags that allow other results are not used, and an elementary function is an unknown one.
 */
public final class Floats {
    /** The flags that allow results which are equal only among the real numbers, or only nearly. */
    public static final int ALGEBRAIC = Flags.REASSOC | Flags.ARCP | Flags.CONTRACT | Flags.AFN;

    private final Choices choices;
    private final Pool pool;

    Floats(Choices choices) {
        this.choices = choices;
        this.pool = choices.pool();
    }

    Lane evaluate(Instruction instruction, FloatOperation operation, FlagSet flags, List<Lane> operands) {
        Expr poison = pool.truth(false);
        List<Expr> inputs = new ArrayList<>();
        for (int i = 0; i < operation.arity(); i++) {
            Type type = instruction.operand(i).type().scalar();
            Expr bits = operands.get(i).bits();
            poison = poison.or(operands.get(i).poison());
            if (type.isFloat()) {
                poison = poison.or(breaks(flags, bits, FloatBits.of(type)));
                // Only here can the sign of a zero show in a result that is not zero.
                boolean shows = i == 1 && (operation == FloatOperation.FDIV || operation == FloatOperation.COPYSIGN);
                bits = shows ? withEitherZero(flags, bits, FloatBits.of(type)) : bits;
            }
            inputs.add(bits);
        }
        Type from = instruction.operand(0).type().scalar();
        Type to = instruction.type().scalar();
        if (operation == FloatOperation.FCMP) {
            return new Lane(
                    compare(instruction.predicate(), FloatBits.of(from), inputs).toBits(1), poison);
        }
        if (to.isInt()) {
            return toInteger(operation, FloatBits.of(from), inputs.get(0), to.scalarBits())
                    .poisonedIf(poison);
        }
        if (from.isInt()) {
            poison = poison.or(flags.has(Flags.NNEG).and(inputs.get(0).isNegative()));
        }
        return underFlags(flags, new Lane(result(operation, from, FloatBits.of(to), inputs), poison), to);
    }

    /** Applies fast-math flags to a result. */
    Lane underFlags(FlagSet flags, Lane result, Type type) {
        if (flags.has(Flags.NNAN)
                .or(flags.has(Flags.NINF))
                .or(flags.has(Flags.NSZ))
                .isFalse()) {
            return result;
        }
        FloatBits format = FloatBits.of(type);
        return result.poisonedIf(breaks(flags, result.bits(), format))
                .withBits(withEitherZero(flags, result.bits(), format));
    }

    private static Expr breaks(FlagSet flags, Expr bits, FloatBits format) {
        return flags.has(Flags.NNAN)
                .and(format.isIn(bits, FloatClass.NAN))
                .or(flags.has(Flags.NINF).and(format.isIn(bits, FloatClass.INFINITY)));
    }

    private Expr withEitherZero(FlagSet flags, Expr bits, FloatBits format) {
        Expr free = flags.has(Flags.NSZ).and(format.isIn(bits, FloatClass.ZERO));
        if (free.isFalse()) {
            return bits;
        }
        return choices.chooseIf("sign", free, bits).pick(FloatBits.negate(bits), bits);
    }

    private Expr result(FloatOperation operation, Type from, FloatBits format, List<Expr> inputs) {
        Expr first = inputs.get(0);
        return switch (operation) {
            case FNEG -> FloatBits.negate(first);
            case FABS -> FloatBits.magnitude(first);
            case COPYSIGN -> {
                Expr magnitude = FloatBits.magnitude(first);
                yield FloatBits.sign(inputs.get(1)).pick(FloatBits.negate(magnitude), magnitude);
            }
            case CANONICALIZE -> format.quieted(format.encode(format.decode(first), choices));
            // Z3 gives up on a signed number of one bit.
            case SITOFP ->
                format.encode(convert(format, "to_fp", first.resize(Math.max(2, first.width()), true)), choices);
            case UITOFP -> format.encode(convert(format, "to_fp_unsigned", first), choices);
            case FPEXT, FPTRUNC ->
                format.encode(convert(format, "to_fp", FloatBits.of(from).decode(first)), choices);
            default -> format.encode(arithmetic(operation, format, inputs), choices);
        };
    }

    private Expr convert(FloatBits format, String conversion, Expr value) {
        return pool.named(format.conversion(conversion) + " RNE", format.sort(), value);
    }

    private Expr arithmetic(FloatOperation operation, FloatBits format, List<Expr> inputs) {
        Expr a = format.decode(inputs.get(0));
        if (operation == FloatOperation.POWI || operation == FloatOperation.LDEXP) {
            return unknown(operation, format, a, inputs.get(1));
        }
        Expr b = inputs.size() > 1 ? format.decode(inputs.get(1)) : a;
        return switch (operation) {
            case FADD -> a.apply(Op.FADD, b);
            case FSUB -> a.apply(Op.FADD, b.apply(Op.FNEG));
            case FMUL -> a.apply(Op.FMUL, b);
            case FDIV -> a.apply(Op.FDIV, b);
            case SQRT -> a.apply(Op.FSQRT);
            case FMA, FMULADD -> {
                Expr c = format.decode(inputs.get(2));
                Expr fused = pool.make(Op.FMA, a.sort(), a, b, c);
                yield operation == FloatOperation.FMA
                        ? fused
                        : choices.choose("fusion", Sort.BOOL, c)
                                .pick(fused, a.apply(Op.FMUL, b).apply(Op.FADD, c));
            }
            case FLOOR -> rounded("RTN", a);
            case CEIL -> rounded("RTP", a);
            case TRUNC -> rounded("RTZ", a);
            case ROUND -> rounded("RNA", a);
            case ROUNDEVEN, RINT, NEARBYINT -> rounded("RNE", a);
            case MINNUM, MAXNUM, MINIMUM, MAXIMUM, MINIMUMNUM, MAXIMUMNUM -> extremum(operation, format, inputs);
            default -> unknown(operation, format, a, b);
        };
    }

    private Expr unknown(FloatOperation operation, FloatBits format, Expr a, Expr b) {
        Sort bits = Sort.bits(format.sort().width());
        return pool.make(Op.DECODE, format.sort(), pool.unknown(operation.keyword(), bits, a, b));
    }

    private Expr rounded(String mode, Expr number) {
        return pool.named("fp.roundToIntegral " + mode, number.sort(), number);
    }

    private Expr extremum(FloatOperation operation, FloatBits format, List<Expr> inputs) {
        Expr a = format.decode(inputs.get(0));
        Expr b = format.decode(inputs.get(1));
        Expr aIsNaN = FloatBits.is("fp.isNaN", a);
        Expr bIsNaN = FloatBits.is("fp.isNaN", b);
        Expr aIsLower = FloatBits.is("fp.isNegative", a);
        Expr spreadsNaN = pool.truth(operation == FloatOperation.MINIMUM || operation == FloatOperation.MAXIMUM);
        if (operation == FloatOperation.MINNUM || operation == FloatOperation.MAXNUM) {
            aIsLower = choices.choose("zero", Sort.BOOL, a, b);
            spreadsNaN = format.isIn(inputs.get(0), FloatClass.SIGNALING_NAN)
                    .or(format.isIn(inputs.get(1), FloatClass.SIGNALING_NAN))
                    .and(choices.choose("signal", Sort.BOOL, a, b));
        }
        Expr below = relation("fp.eq", a, b).pick(aIsLower, relation("fp.lt", a, b));
        Expr ordered = operation.isMaximum() ? below.pick(b, a) : below.pick(a, b);
        return aIsNaN.pick(spreadsNaN.pick(a, b), bIsNaN.pick(spreadsNaN.pick(b, a), ordered));
    }

    private Expr relation(String name, Expr a, Expr b) {
        return pool.named(name, Sort.BOOL, a, b);
    }

    private Expr compare(Predicate predicate, FloatBits format, List<Expr> inputs) {
        Expr a = format.decode(inputs.get(0));
        Expr b = format.decode(inputs.get(1));
        Map<Integer, Expr> outcomes = new TreeMap<>();
        outcomes.put(Predicate.EQUAL, relation("fp.eq", a, b));
        outcomes.put(Predicate.GREATER, relation("fp.lt", b, a));
        outcomes.put(Predicate.LESS, relation("fp.lt", a, b));
        outcomes.put(Predicate.UNORDERED, FloatBits.is("fp.isNaN", a).or(FloatBits.is("fp.isNaN", b)));
        outcomes.keySet().removeIf(outcome -> (predicate.outcomes() & outcome) == 0);
        return pool.any(outcomes.values());
    }

    private Lane toInteger(FloatOperation operation, FloatBits format, Expr bits, int width) {
        Expr number = format.decode(bits);
        boolean signed = operation == FloatOperation.FPTOSI || operation == FloatOperation.FPTOSI_SAT;
        boolean saturates = operation == FloatOperation.FPTOSI_SAT || operation == FloatOperation.FPTOUI_SAT;
        if (!signed && !saturates && operation != FloatOperation.FPTOUI) {
            return Lane.of(pool.unknown(operation.keyword(), Sort.bits(width), number));
        }
        // A power of two that the format cannot hold becomes infinite, which serves as the bound just as well.
        Expr above = convert(format, "to_fp_unsigned", pool.signBit(signed ? width : width + 1));
        Expr whole = rounded("RTZ", number);
        Expr tooLow = signed
                ? relation("fp.lt", whole, above.apply(Op.FNEG)).or(format.isIn(bits, FloatClass.NEGATIVE_INFINITY))
                : relation("fp.lt", whole, format.decode(bits.like(0)));
        Expr fits = relation("fp.lt", whole, above).and(tooLow.not());
        String conversion = "(_ fp.to_" + (signed ? "sbv " : "ubv ") + width + ") RTZ";
        Expr converted = pool.named(conversion, Sort.bits(width), number);
        if (!saturates) {
            return new Lane(fits.pick(converted, converted.like(0)), fits.not());
        }
        Expr least = signed ? pool.signBit(width) : converted.like(0);
        Expr clamped = FloatBits.is("fp.isNaN", number).pick(converted.like(0), tooLow.pick(least, least.not()));
        return Lane.of(fits.pick(converted, clamped));
    }
}
