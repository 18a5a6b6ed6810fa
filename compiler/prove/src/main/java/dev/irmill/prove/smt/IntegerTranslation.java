package dev.irmill.prove.smt;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Restates a formula on bit vectors as one on integers, where the width is only a bound and the solver can use algebra:
 * that {@code (x * y) / y} is {@code x} when the product fits takes no longer at 128 bits than at 8.
 *
 * <p>Each bit vector stands for its signed or its unsigned value, throughout one translation. What has no good
 * counterpart, as most bitwise operations, becomes an unknown number in range. So the translation is true whenever the
 * formula is, and may be true more often.
 */
final class IntegerTranslation {
    /** The name of the integer that a bit vector stands for, in a formula that already has integers. */
    static final String UNSIGNED_VALUE = "bv2nat";

    private static final int MOST_COMPARED = 4;

    private final Pool pool;
    private final boolean signed;
    private final Map<Expr, Expr> translated = new HashMap<>();
    private final Map<List<Expr>, Division> divisions = new LinkedHashMap<>();
    private final Map<Expr, Expr> powers = new HashMap<>();
    private final List<Expr> facts = new ArrayList<>();

    private record Division(Expr quotient, Expr remainder) {}

    private IntegerTranslation(Pool pool, boolean signed) {
        this.pool = pool;
        this.signed = signed;
    }

    static Expr of(Expr formula, boolean signed) {
        return new IntegerTranslation(formula.pool(), signed).translate(formula);
    }

    private Expr translate(Expr formula) {
        Expr translation = condition(formula);
        divisions.forEach(this::compareQuotients);
        return translation.and(pool.all(facts));
    }

    /** Says that other quotients differ from this one by whole divisors, which the solver is slow to think of. */
    private void compareQuotients(List<Expr> operands, Division division) {
        Expr divisor = operands.get(1);
        Expr size = signed ? magnitude(divisor) : divisor;
        for (Division other :
                divisor.isConstant() || divisions.size() > MOST_COMPARED ? List.<Division>of() : divisions.values()) {
            List<Expr> gaps = new ArrayList<>(List.of(minus(division.quotient(), other.quotient())));
            if (signed) {
                gaps.add(plus(division.quotient(), other.quotient()));
            }
            for (Expr gap : other.equals(division) ? List.of(division.quotient()) : gaps) {
                facts.add(gap.eq(zero())
                        .or(less(magnitude(times(gap, divisor)), size).not()));
            }
        }
    }

    private Expr magnitude(Expr number) {
        return less(number, zero()).pick(minus(zero(), number), number);
    }

    private Expr condition(Expr test) {
        Expr known = translated.get(test);
        if (known == null) {
            known = translateCondition(test);
            translated.put(test, known);
        }
        return known;
    }

    private Expr translateCondition(Expr test) {
        if (test.operands().isEmpty()) {
            return test;
        }
        Expr left = test.operand(0);
        Expr right = test.operand(test.operands().size() - 1);
        if (test.operands().stream().allMatch(operand -> operand.sort().equals(Sort.BOOL))) {
            return test.with(test.operands().stream().map(this::condition).toList());
        }
        if (left.sort().equals(Sort.INT)) {
            return test.with(test.operands().stream().map(this::integer).toList());
        }
        if (test.operands().stream().anyMatch(operand -> operand.sort().kind() != Sort.Kind.BITS)) {
            return pool.fresh("condition", Sort.BOOL);
        }
        return switch (test.op()) {
            case EQ -> equality(left, right);
            case ULT, SLT -> less(view(left, test.op() == Op.SLT), view(right, test.op() == Op.SLT));
            case UMUL_OVERFLOWS, SMUL_OVERFLOWS -> {
                boolean asSigned = test.op() == Op.SMUL_OVERFLOWS;
                yield fits(times(view(left, asSigned), view(right, asSigned)), left.width(), asSigned)
                        .not();
            }
            default -> pool.fresh("condition", Sort.BOOL);
        };
    }

    private Expr integer(Expr number) {
        return number.name().equals(UNSIGNED_VALUE)
                ? view(number.operand(0), false)
                : number.with(number.operands().stream().map(this::integer).toList());
    }

    /** A value that a shift and its reverse restore is small enough, or divisible. */
    private Expr equality(Expr value, Expr other) {
        boolean restores = other.op().isShift()
                && other.operand(0).op().isShift()
                && other.operand(0).operands().equals(List.of(value, other.operand(1)))
                && (other.op() == Op.SHL) != (other.operand(0).op() == Op.SHL);
        if (!restores) {
            return value(value).eq(value(other));
        }
        Expr power = power(other.operand(1));
        Expr allOut = value(value).eq(zero());
        Expr lossless = other.op() == Op.SHL
                ? floorDivision(view(value, other.operand(0).op() == Op.ASHR), power)
                        .remainder()
                        .eq(zero())
                : fits(times(view(value, other.op() == Op.ASHR), power), value.width(), other.op() == Op.ASHR);
        return condition(other.operand(1).isBelow(value.width())).pick(lossless, allOut);
    }

    /** A bit vector's value, with the signedness of this translation. */
    private Expr value(Expr bits) {
        Expr known = translated.get(bits);
        if (known == null) {
            known = translateValue(bits);
            translated.put(bits, known);
        }
        return known;
    }

    private Expr translateValue(Expr bits) {
        int width = bits.width();
        return switch (bits.op()) {
            case CONSTANT -> number(signed ? bits.signedNumber() : bits.number());
            case ITE -> condition(bits.operand(0)).pick(value(bits.operand(1)), value(bits.operand(2)));
            case ADD -> wrapOnce(plus(value(bits.operand(0)), view(bits.operand(1), true, signed)), width);
            case SUB -> wrapOnce(minus(value(bits.operand(0)), value(bits.operand(1))), width);
            case MUL -> wrap(times(value(bits.operand(0)), value(bits.operand(1))), width);
            case SHL -> wrap(times(value(bits.operand(0)), power(bits.operand(1))), width);
            case LSHR, ASHR -> {
                boolean asSigned = bits.op() == Op.ASHR;
                Expr quotient = floorDivision(view(bits.operand(0), asSigned), power(bits.operand(1)))
                        .quotient();
                yield convert(quotient, width, asSigned, signed);
            }
            case UDIV, UREM, SDIV, SREM -> division(bits);
            case SIGN_EXTEND -> convert(view(bits.operand(0), true), width, true, signed);
            case CONCAT -> {
                Expr low = bits.operand(1);
                yield plus(times(value(bits.operand(0)), twoTo(low.width())), view(low, false));
            }
            case EXTRACT -> {
                Expr whole = value(bits.operand(0));
                int low = bits.number().intValue();
                yield wrap(low == 0 ? whole : floorDivision(whole, twoTo(low)).quotient(), width);
            }
            case BIT_AND, BIT_XOR -> masked(bits);
            case TRAILING_ZEROS, LEADING_ZEROS -> countOfZeros(bits);
            default -> unknown(width);
        };
    }

    private Expr masked(Expr bits) {
        Expr mask = bits.operand(1);
        int width = bits.width();
        if (mask.equals(mask.like(-1))) {
            Expr operand = value(bits.operand(0));
            return bits.op() == Op.BIT_AND ? operand : minus(value(mask), operand);
        }
        int kept = mask.number().bitLength();
        if (bits.op() == Op.BIT_AND && mask.isConstant() && mask.number().bitCount() == kept) {
            return floorDivision(value(bits.operand(0)), twoTo(kept)).remainder();
        }
        return unknown(width);
    }

    /** All that is said of a count is what it means for the number if it is at least some other amount in use. */
    private Expr countOfZeros(Expr count) {
        Expr zeros = unknown(count.width());
        translated.put(count, zeros);
        facts.add(less(number(BigInteger.ONE.negate()), zeros));
        facts.add(less(zeros, number(BigInteger.valueOf(count.width() + 1L))));
        Expr operand = count.operand(0);
        if (count.op() == Op.TRAILING_ZEROS) {
            facts.add(value(operand).eq(times(power(count), pool.fresh("odd", Sort.INT))));
        } else {
            facts.add(less(times(view(operand, false), power(count)), twoTo(count.width())));
        }
        return zeros;
    }

    /** Division by zero gives some number. */
    private Expr division(Expr bits) {
        boolean asSigned = bits.op() == Op.SDIV || bits.op() == Op.SREM;
        Expr dividend = view(bits.operand(0), asSigned);
        Expr divisor = view(bits.operand(1), asSigned);
        Division division = asSigned ? truncatingDivision(dividend, divisor) : floorDivision(dividend, divisor);
        Expr exact = bits.op() == Op.SDIV || bits.op() == Op.UDIV ? division.quotient() : division.remainder();
        Expr result = bits.op() == Op.SDIV ? wrap(exact, bits.width()) : convert(exact, bits.width(), asSigned, signed);
        return divisor.eq(zero()).pick(unknown(bits.width()), result);
    }

    /** By a divisor that is not negative. */
    private Division floorDivision(Expr dividend, Expr divisor) {
        List<Expr> key = List.of(dividend, divisor);
        Division known = divisions.get(key);
        if (known != null) {
            return known;
        }
        Division division = new Division(pool.fresh("quotient", Sort.INT), pool.fresh("remainder", Sort.INT));
        divisions.put(key, division);
        Expr remainder = division.remainder();
        Expr exact = dividend.eq(plus(times(division.quotient(), divisor), remainder));
        facts.add(divisor.eq(zero()).or(exact.and(less(remainder, zero()).not()).and(less(remainder, divisor))));
        return division;
    }

    private Division truncatingDivision(Expr dividend, Expr divisor) {
        List<Expr> key = List.of(dividend, divisor, zero());
        Division known = divisions.get(key);
        if (known != null) {
            return known;
        }
        Division division = new Division(pool.fresh("quotient", Sort.INT), pool.fresh("remainder", Sort.INT));
        divisions.put(key, division);
        Expr remainder = division.remainder();
        Expr exact = dividend.eq(plus(times(division.quotient(), divisor), remainder));
        Expr size = less(dividend, zero()).pick(minus(zero(), remainder), remainder);
        Expr limit = magnitude(divisor);
        facts.add(divisor.eq(zero()).or(exact.and(less(size, zero()).not()).and(less(size, limit))));
        return division;
    }

    /** Two to a shift amount, or to the width if that is less. */
    private Expr power(Expr amount) {
        int width = amount.width();
        if (amount.isConstant()) {
            return twoTo(amount.number().min(BigInteger.valueOf(width)).intValue());
        }
        Expr exponent = view(amount, false);
        Expr power = powers.get(amount);
        if (power == null) {
            power = pool.fresh("power", Sort.INT);
            Expr inRange = less(exponent, number(BigInteger.valueOf(width)));
            facts.add(less(zero(), power));
            facts.add(inRange.pick(less(power, plus(twoTo(width - 1), twoTo(0))), power.eq(twoTo(width))));
            for (Map.Entry<Expr, Expr> other : powers.entrySet()) {
                Expr order = less(exponent, view(other.getKey(), false));
                Expr factor = pool.fresh("factor", Sort.INT);
                Expr multiple = order.pick(
                        other.getValue().eq(times(power, factor)), power.eq(times(other.getValue(), factor)));
                if (other.getKey().width() == width) {
                    facts.add(multiple.and(less(zero(), factor)));
                }
            }
            powers.put(amount, power);
        }
        return power;
    }

    private Expr view(Expr bits, boolean asSigned) {
        return view(bits, asSigned, asSigned);
    }

    /** A bit vector's value, with one signedness if it is a constant and another if not. */
    private Expr view(Expr bits, boolean constantSigned, boolean asSigned) {
        if (bits.isConstant()) {
            return number(constantSigned ? bits.signedNumber() : bits.number());
        }
        return convert(value(bits), bits.width(), signed, asSigned);
    }

    private Expr convert(Expr number, int width, boolean fromSigned, boolean toSigned) {
        if (fromSigned == toSigned) {
            return number;
        }
        return fromSigned
                ? less(number, zero()).pick(plus(number, twoTo(width)), number)
                : less(number, twoTo(width - 1)).pick(number, minus(number, twoTo(width)));
    }

    /** A number modulo 2 to the width. */
    private Expr wrap(Expr exact, int width) {
        Expr turns = pool.fresh("turns", Sort.INT);
        Expr wrapped = unknown(width);
        facts.add(exact.eq(plus(wrapped, times(turns, twoTo(width)))));
        return fits(exact, width, signed).pick(exact, wrapped);
    }

    /** The same for a number that is off by at most one turn. */
    private Expr wrapOnce(Expr exact, int width) {
        Expr turned = less(exact, zero()).pick(plus(exact, twoTo(width)), minus(exact, twoTo(width)));
        return fits(exact, width, signed).pick(exact, turned);
    }

    private Expr unknown(int width) {
        Expr number = pool.fresh("number", Sort.INT);
        facts.add(fits(number, width, signed));
        return number;
    }

    private Expr fits(Expr number, int width, boolean asSigned) {
        Expr above = twoTo(asSigned ? width - 1 : width);
        Expr least = asSigned ? number(above.number().negate()) : zero();
        return less(number, least).not().and(less(number, above));
    }

    private Expr zero() {
        return number(BigInteger.ZERO);
    }

    private Expr twoTo(int exponent) {
        return number(BigInteger.ONE.shiftLeft(exponent));
    }

    private Expr number(BigInteger value) {
        return pool.constant(Sort.INT, value);
    }

    private Expr plus(Expr left, Expr right) {
        return pool.named("+", Sort.INT, left, right);
    }

    private Expr minus(Expr left, Expr right) {
        return pool.named("-", Sort.INT, left, right);
    }

    private Expr times(Expr left, Expr right) {
        return pool.named("*", Sort.INT, left, right);
    }

    private Expr less(Expr left, Expr right) {
        return pool.named("<", Sort.BOOL, left, right);
    }
}
