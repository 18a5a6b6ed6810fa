package dev.irmill.prove.semantics;

import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.Type;
import dev.irmill.ir.fp.FloatClass;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Op;
import dev.irmill.prove.smt.Pool;
import dev.irmill.prove.smt.Sort;
import java.math.BigInteger;

/**
 * The encodings of one floating-point format. Values are kept as bits, since the solver's numbers have a single NaN.
 *
 * <p>The leading bit that {@code x86_fp80} stores is ignored when read, and written as the exponent implies.
 */
public record FloatBits(FloatFormat format) {
    public static FloatBits of(Type type) {
        FloatFormat format = ((FloatType) type.scalar()).format();
        if (format == FloatFormat.PPC_FP128) {
            throw new Unsupported("arithmetic on ppc_fp128");
        }
        return new FloatBits(format);
    }

    Sort sort() {
        return Sort.floating(format.exponentBits(), format.precision());
    }

    /** The solver's conversion to this format. */
    String conversion(String name) {
        return "(_ " + name + ' ' + format.exponentBits() + ' ' + format.precision() + ')';
    }

    private int fractionBits() {
        return format.precision() - 1;
    }

    static Expr sign(Expr bits) {
        return bits.bit(bits.width() - 1);
    }

    static Expr negate(Expr bits) {
        return bits.xor(bits.pool().signBit(bits.width()));
    }

    static Expr magnitude(Expr bits) {
        return bits.and(bits.pool().signBit(bits.width()).not());
    }

    /** The number that the bits stand for. It looks through changes of sign, so that no NaN's payload is left in it. */
    Expr decode(Expr bits) {
        Expr signBit = bits.pool().signBit(bits.width());
        if (bits.op() == Op.ENCODE && bits.operand(0).sort().equals(sort())) {
            return bits.operand(0);
        }
        if (bits.op() == Op.BIT_XOR && bits.operand(1).equals(signBit)) {
            return decode(bits.operand(0)).apply(Op.FNEG);
        }
        if (bits.op() == Op.BIT_AND && bits.operand(1).equals(signBit.not())) {
            return decode(bits.operand(0)).apply(Op.FABS);
        }
        if (bits.op() == Op.ITE && bits.operand(1).equals(negate(bits.operand(2)))) {
            Expr number = decode(bits.operand(2));
            return bits.operand(0).pick(number.apply(Op.FNEG), number);
        }
        return bits.pool().make(Op.DECODE, sort(), withoutLeadingBit(bits));
    }

    private Expr withoutLeadingBit(Expr bits) {
        if (format != FloatFormat.X86_FP80) {
            return bits;
        }
        return bits.extract(format.precision(), 1 + format.exponentBits()).concat(bits.extract(0, fractionBits()));
    }

    /** Whether the bits are an encoding that arithmetic can give. */
    public Expr isCanonical(Expr bits) {
        if (format != FloatFormat.X86_FP80) {
            return bits.pool().truth(true);
        }
        return bits.bit(fractionBits())
                .ne(bits.extract(format.precision(), format.exponentBits()).eq(0));
    }

    /** A number's bits. If it is a NaN, which one is a choice. */
    Expr encode(Expr number, Choices choices) {
        Pool pool = number.pool();
        Expr chosen = choices.choose("payload", Sort.bits(format.bits()), number);
        Expr quiet = magnitude(chosen.like(-1).apply(Op.SHL, chosen.like(fractionBits() - 1L)));
        Expr isNaN = is("fp.isNaN", decode(chosen)).and(isCanonical(chosen));
        return pool.make(Op.ENCODE, chosen.sort(), number, isNaN.pick(chosen, quiet));
    }

    static Expr is(String test, Expr number) {
        return number.pool().named(test, Sort.BOOL, number);
    }

    Expr quieted(Expr bits) {
        Expr quietBit = bits.pool().bits(bits.width(), BigInteger.ONE.shiftLeft(fractionBits() - 1));
        return isIn(bits, FloatClass.NAN).pick(bits.or(quietBit), bits);
    }

    /** Whether the value is in one of these classes of {@link FloatClass}. */
    public Expr isIn(Expr bits, int classes) {
        Expr number = decode(bits);
        Expr quiet = bits.bit(fractionBits() - 1);
        Expr result = among(classes, FloatClass.QUIET_NAN, FloatClass.SIGNALING_NAN, quiet)
                .and(is("fp.isNaN", number));
        Expr negative = is("fp.isNegative", number);
        String[] tests = {"fp.isInfinite", "fp.isNormal", "fp.isSubnormal", "fp.isZero"};
        int[] kinds = {FloatClass.INFINITY, FloatClass.NORMAL, FloatClass.SUBNORMAL, FloatClass.ZERO};
        for (int i = 0; i < tests.length; i++) {
            Expr signFits = among(classes & kinds[i], FloatClass.NEGATIVE, FloatClass.POSITIVE, negative);
            result = result.or(signFits.and(is(tests[i], number)));
        }
        return result;
    }

    private static Expr among(int classes, int ifTrue, int ifFalse, Expr condition) {
        Pool pool = condition.pool();
        return condition.pick(pool.truth((classes & ifTrue) != 0), pool.truth((classes & ifFalse) != 0));
    }
}
