package dev.irmill.opt.peephole.rules;

import dev.irmill.opt.analysis.Bits;

/** Evaluates formulas without allocating, for matches in which no type is wider than 64 bits. */
final class NarrowArithmetic {
    private NarrowArithmetic() {}

    /** The formula's value, zero-extended. */
    static long evaluate(Formula formula, int width, Bindings bindings) {
        long value = formula.primitive() == Formula.Primitive.LITERAL
                ? formula.number()
                : unwrapped(formula, width, bindings);
        return value & Bits.mask(width);
    }

    private static long unwrapped(Formula formula, int width, Bindings bindings) {
        return switch (formula.primitive()) {
            case SLOT -> bindings.number((int) formula.number()).unsigned();
            case CONTEXT_WIDTH -> width;
            case SIGN_BIT -> Bits.signBit(width);
            case WIDTH -> bindings.width(formula.slotAt(0));
            case ZEROS -> bindings.factsOf(formula).zeros();
            case ONES -> bindings.factsOf(formula).ones();
            case HIGHEST -> bindings.factsOf(formula).umax();
            case LOWEST -> bindings.factsOf(formula).umin();
            case SIGN_BITS -> bindings.factsOf(formula).signBits();
            case CHOOSE -> evaluate(formula.argument(bindings.holds(formula.argument(0)) ? 1 : 2), width, bindings);
            case AS -> evaluate(formula.argument(1), bindings.width(formula.slotAt(0)), bindings);
            case ZEXT, SEXT, CTZ, CLZ, POPCOUNT ->
                unary(formula, bindings.widthOf(formula.argument(0), width), bindings);
            case OR, XOR, AND, SHL, LSHR, ASHR, ADD, SUB, MUL, UDIV, SDIV, UREM, SREM ->
                binary(formula, width, bindings);
            default -> bindings.holds(formula) ? 1 : 0;
        };
    }

    private static long unary(Formula formula, int width, Bindings bindings) {
        long value = evaluate(formula.argument(0), width, bindings);
        return switch (formula.primitive()) {
            case SEXT -> Bits.signExtend(value, width);
            case CTZ -> Math.min(width, Long.numberOfTrailingZeros(value));
            case CLZ -> Bits.leadingZeros(value, width);
            case POPCOUNT -> Long.bitCount(value);
            default -> value;
        };
    }

    /** Every operation is total: a shift by the width or more moves all bits out, and dividing by 0 gives 0. */
    private static long binary(Formula formula, int width, Bindings bindings) {
        long left = evaluate(formula.argument(0), width, bindings);
        long right = evaluate(formula.argument(1), width, bindings);
        return switch (formula.primitive()) {
            case OR -> left | right;
            case XOR -> left ^ right;
            case AND -> left & right;
            case ADD -> left + right;
            case SUB -> left - right;
            case MUL -> left * right;
            case SHL -> Bits.below(right, width) ? left << right : 0;
            case LSHR -> Bits.below(right, width) ? left >>> right : 0;
            case ASHR -> Bits.signExtend(left, width) >> Bits.minUnsigned(right, width - 1);
            case UDIV -> right == 0 ? 0 : Long.divideUnsigned(left, right);
            case UREM -> right == 0 ? 0 : Long.remainderUnsigned(left, right);
            case SDIV -> right == 0 ? 0 : Bits.signExtend(left, width) / Bits.signExtend(right, width);
            default -> right == 0 ? 0 : Bits.signExtend(left, width) % Bits.signExtend(right, width);
        };
    }
}
