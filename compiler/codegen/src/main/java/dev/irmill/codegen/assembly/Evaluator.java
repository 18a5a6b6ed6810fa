package dev.irmill.codegen.assembly;

import org.jspecify.annotations.Nullable;

/** Reduces expressions to the most that a relocation can say: a symbol, less another, plus a number. */
final class Evaluator {
    /** @param variant that of the symbol that is added */
    record Sum(
            @Nullable AssemblySymbol plus,
            String variant,
            @Nullable AssemblySymbol minus,
            long addend) {
        static Sum of(long number) {
            return new Sum(null, "", null, number);
        }

        Sum negated() {
            return new Sum(/* plus= */ minus, variant, /* minus= */ plus, -addend);
        }

        boolean isConstant() {
            return plus == null && minus == null;
        }
    }

    private final Limits limits;
    private final boolean placed;

    /** Unless fragments are {@code placed}, only the distances that nothing can change any more are known. */
    Evaluator(Limits limits, boolean placed) {
        this.limits = limits;
        this.placed = placed;
    }

    /** Null if it has no such form, or none yet. */
    @Nullable
    Sum attempt(Expression expression, Statement place) {
        return evaluate(expression, place, 0);
    }

    Sum sum(Expression expression, Statement place) {
        Sum sum = attempt(expression, place);
        if (sum == null || (sum.plus() == null && sum.minus() != null)) {
            throw place.error("the expression is neither a number nor an address");
        }
        return sum;
    }

    long constant(Expression expression, Statement place) {
        Sum sum = attempt(expression, place);
        if (sum == null || !sum.isConstant()) {
            throw place.error("the expression is no constant by the end of its function or module-level assembly");
        }
        return sum.addend();
    }

    private @Nullable Sum evaluate(Expression expression, Statement place, int depth) {
        if (expression instanceof Expression.Literal literal) {
            return Sum.of(literal.value());
        }
        if (depth > 2 * Limits.DEEPEST_EXPRESSION) {
            throw place.error("a symbol is defined through itself, or through too many others");
        }
        if (depth > 0 && expression.depth() > 0) {
            limits.step(0, place);
        }
        if (expression instanceof Expression.Reference reference) {
            return valueOf(reference, place, depth);
        }
        if (!(expression instanceof Expression.Binary binary)) {
            return null;
        }
        Sum left = evaluate(binary.left(), place, depth + 1);
        Sum right = left == null ? null : evaluate(binary.right(), place, depth + 1);
        return left == null || right == null ? null : combine(binary.operator(), left, right, place, depth);
    }

    private @Nullable Sum valueOf(Expression.Reference reference, Statement place, int depth) {
        AssemblySymbol symbol = reference.symbol();
        Sum itself = new Sum(symbol, reference.variant(), null, 0);
        if (symbol.value == null) {
            return itself;
        }
        Sum value = evaluate(symbol.value, place, depth + 1);
        boolean keepsName = symbol.isPreemptible() || !reference.variant().isEmpty();
        return value != null && !value.isConstant() && keepsName && !symbol.superseded ? itself : value;
    }

    private @Nullable Sum combine(Operator operator, Sum left, Sum right, Statement place, int depth) {
        if (left.isConstant() && right.isConstant()) {
            if (!operator.isDefinedFor(right.addend())) {
                throw place.error("division by zero");
            }
            return Sum.of(operator.apply(left.addend(), right.addend()));
        }
        if (operator == Operator.ADD) {
            return add(left, right, place, depth);
        }
        if (!right.variant().isEmpty()) {
            return null;
        }
        Sum difference = add(left, right.negated(), place, depth);
        if (operator == Operator.SUBTRACT || difference == null) {
            return difference;
        }
        // Two places in one subsection compare as their distance does with zero.
        boolean compares = operator.precedence == Operator.EQUAL.precedence && difference.isConstant();
        return compares ? Sum.of(operator.apply(difference.addend(), 0)) : null;
    }

    private @Nullable Sum add(Sum left, Sum right, Statement place, int depth) {
        Sum first = cancel(new Sum(left.plus(), left.variant(), right.minus(), left.addend()), place, depth);
        Sum second = cancel(new Sum(right.plus(), right.variant(), left.minus(), right.addend()), place, depth);
        if ((first.plus() != null && second.plus() != null) || (first.minus() != null && second.minus() != null)) {
            return null;
        }
        Sum added = first.plus() != null ? first : second;
        AssemblySymbol minus = first.minus() != null ? first.minus() : second.minus();
        return cancel(new Sum(added.plus(), added.variant(), minus, first.addend() + second.addend()), place, depth);
    }

    /** Replaces a difference of symbols by their distance, if that is known. */
    private Sum cancel(Sum sum, Statement place, int depth) {
        if (sum.plus() == null || sum.minus() == null || !sum.variant().isEmpty()) {
            return sum;
        }
        if (sum.plus() == sum.minus()) {
            return Sum.of(sum.addend());
        }
        if (sum.plus().value != null || sum.minus().value != null) {
            Expression distance = Expression.of(Operator.SUBTRACT, definitionOf(sum.plus()), definitionOf(sum.minus()));
            Sum found = evaluate(distance.plus(sum.addend()), place, depth + 1);
            return found != null && found.isConstant() ? found : sum;
        }
        Fragment to = sum.plus().fragment;
        Fragment from = sum.minus().fragment;
        if (to == null || from == null || to.owner != from.owner) {
            return sum;
        }
        boolean known = placed || to == from || (to.settled && from.settled);
        return known ? Sum.of(sum.plus().address() - sum.minus().address() + sum.addend()) : sum;
    }

    private static Expression definitionOf(AssemblySymbol symbol) {
        return symbol.value != null ? symbol.value : new Expression.Reference(symbol, "");
    }
}
