package dev.irmill.prove.smt;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Settles the equations that hold by the laws of a ring alone, by multiplying both sides out. A left shift is a product
 * with {@code 1 << n}, and a remainder is what a quotient leaves.
 */
final class Polynomials {
    private static final int MOST_TERMS = 64;

    private final Map<Expr, Polynomial> expanded = new HashMap<>();

    /** The coefficient of each product of factors. */
    private record Polynomial(Map<List<Expr>, BigInteger> terms) {
        static Polynomial of(Expr factor) {
            return new Polynomial(Map.of(List.of(factor), BigInteger.ONE));
        }

        static Polynomial of(BigInteger number) {
            return new Polynomial(Map.of(List.of(), number));
        }

        Polynomial plus(Polynomial other) {
            Map<List<Expr>, BigInteger> sum = new HashMap<>(terms);
            other.terms.forEach((factors, coefficient) -> sum.merge(factors, coefficient, BigInteger::add));
            return new Polynomial(sum);
        }

        Polynomial minus(Polynomial other) {
            return plus(other.times(of(BigInteger.ONE.negate())));
        }

        Polynomial times(Polynomial other) {
            Map<List<Expr>, BigInteger> product = new HashMap<>();
            terms.forEach((left, a) -> other.terms.forEach((right, b) -> {
                List<Expr> factors = Stream.concat(left.stream(), right.stream())
                        .sorted(Comparator.comparingInt(Expr::id))
                        .toList();
                product.merge(factors, a.multiply(b), BigInteger::add);
            }));
            return new Polynomial(product);
        }

        boolean isZero(int width) {
            return terms.values().stream().allMatch(each -> each.signum() == 0 || each.getLowestSetBit() >= width);
        }

        boolean isLarge() {
            return terms.size() > MOST_TERMS || terms.keySet().stream().anyMatch(each -> each.size() > MOST_TERMS);
        }
    }

    private Polynomials() {}

    /** The same formula, with true for each such equation. */
    static Expr settle(Expr formula) {
        Polynomials polynomials = new Polynomials();
        Substitution settled = new Substitution();
        for (Expr part : formula.parts()) {
            if (part.op() == Op.EQ && part.operand(0).sort().kind() == Sort.Kind.BITS) {
                Polynomial difference = polynomials.expand(part.operand(0)).minus(polynomials.expand(part.operand(1)));
                if (difference.isZero(part.operand(0).width())) {
                    settled.bind(part, formula.pool().truth(true));
                }
            }
        }
        return settled.apply(formula);
    }

    private Polynomial expand(Expr value) {
        Polynomial known = expanded.get(value);
        if (known == null) {
            known = multiplyOut(value);
            known = known.isLarge() ? Polynomial.of(value) : known;
            expanded.put(value, known);
        }
        return known;
    }

    private Polynomial multiplyOut(Expr value) {
        if (value.operands().size() != 2) {
            return value.isConstant() ? Polynomial.of(value.number()) : Polynomial.of(value);
        }
        Expr left = value.operand(0);
        Expr right = value.operand(1);
        return switch (value.op()) {
            case ADD -> expand(left).plus(expand(right));
            case SUB -> expand(left).minus(expand(right));
            case MUL -> expand(left).times(expand(right));
            case SHL -> {
                Expr power = value.like(1).apply(Op.SHL, right);
                yield expand(left).times(power.isConstant() ? expand(power) : Polynomial.of(power));
            }
            case UREM, SREM -> {
                Expr quotient = left.apply(value.op() == Op.UREM ? Op.UDIV : Op.SDIV, right);
                yield expand(left).minus(expand(quotient).times(expand(right)));
            }
            case BIT_XOR -> right.equals(right.like(-1)) ? expand(right).minus(expand(left)) : Polynomial.of(value);
            default -> Polynomial.of(value);
        };
    }
}
