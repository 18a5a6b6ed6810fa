package dev.irmill.opt.peephole.rules;

import java.math.BigInteger;

/** Evaluates formulas as {@link NarrowArithmetic} does, for matches with a type wider than 64 bits. */
final class WideArithmetic {
    private WideArithmetic() {}

    /** The formula's value as an unsigned number. */
    static BigInteger evaluate(Formula formula, int width, Bindings bindings) {
        return unwrapped(formula, width, bindings).and(mask(width));
    }

    static BigInteger signed(BigInteger value, int width) {
        return value.testBit(width - 1) ? value.subtract(BigInteger.ONE.shiftLeft(width)) : value;
    }

    private static BigInteger mask(int width) {
        return BigInteger.ONE.shiftLeft(width).subtract(BigInteger.ONE);
    }

    private static BigInteger unwrapped(Formula formula, int width, Bindings bindings) {
        return switch (formula.primitive()) {
            case LITERAL -> BigInteger.valueOf(formula.number());
            case SLOT -> bindings.number((int) formula.number()).bigUnsigned();
            case SIGN_BIT -> BigInteger.ONE.shiftLeft(width - 1);
            case CONTEXT_WIDTH -> BigInteger.valueOf(width);
            case WIDTH, ZEROS, ONES, HIGHEST, LOWEST, SIGN_BITS -> fact(formula, bindings);
            case CHOOSE -> evaluate(formula.argument(bindings.holds(formula.argument(0)) ? 1 : 2), width, bindings);
            case AS -> evaluate(formula.argument(1), bindings.width(formula.slotAt(0)), bindings);
            case ZEXT, SEXT, CTZ, CLZ, POPCOUNT ->
                unary(formula, bindings.widthOf(formula.argument(0), width), bindings);
            case OR, XOR, AND, SHL, LSHR, ASHR, ADD, SUB, MUL, UDIV, SDIV, UREM, SREM ->
                binary(formula, width, bindings);
            default -> bindings.holds(formula) ? BigInteger.ONE : BigInteger.ZERO;
        };
    }

    private static BigInteger fact(Formula formula, Bindings bindings) {
        int width = bindings.width(formula.slotAt(0));
        if (formula.primitive() == Formula.Primitive.HIGHEST && width > Long.SIZE) {
            return mask(width);
        }
        return BigInteger.valueOf(NarrowArithmetic.evaluate(formula, Long.SIZE, bindings))
                .and(mask(Long.SIZE));
    }

    private static BigInteger unary(Formula formula, int width, Bindings bindings) {
        BigInteger value = evaluate(formula.argument(0), width, bindings);
        return switch (formula.primitive()) {
            case SEXT -> signed(value, width);
            case CTZ -> BigInteger.valueOf(value.signum() == 0 ? width : value.getLowestSetBit());
            case CLZ -> BigInteger.valueOf((long) width - value.bitLength());
            case POPCOUNT -> BigInteger.valueOf(value.bitCount());
            default -> value;
        };
    }

    private static BigInteger binary(Formula formula, int width, Bindings bindings) {
        BigInteger left = evaluate(formula.argument(0), width, bindings);
        BigInteger right = evaluate(formula.argument(1), width, bindings);
        int amount = right.min(BigInteger.valueOf(width)).intValue();
        boolean byZero = right.signum() == 0;
        return switch (formula.primitive()) {
            case OR -> left.or(right);
            case XOR -> left.xor(right);
            case AND -> left.and(right);
            case ADD -> left.add(right);
            case SUB -> left.subtract(right);
            case MUL -> left.multiply(right);
            case SHL -> left.shiftLeft(amount);
            case LSHR -> left.shiftRight(amount);
            case ASHR -> signed(left, width).shiftRight(amount);
            case UDIV -> byZero ? right : left.divide(right);
            case UREM -> byZero ? right : left.remainder(right);
            case SDIV -> byZero ? right : signed(left, width).divide(signed(right, width));
            default -> byZero ? right : signed(left, width).remainder(signed(right, width));
        };
    }
}
