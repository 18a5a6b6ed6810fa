package dev.irmill.codegen.assembly;

/** An expression as it was written, with its constant parts folded. */
public sealed interface Expression {
    /** How deep its operators nest. */
    default int depth() {
        return 0;
    }

    record Literal(long value) implements Expression {
        public static final Literal ZERO = new Literal(0);
    }

    /**
     * A symbol's value.
     *
     * @param variant what follows an {@code @}, in upper case, such as {@code PLT}; or empty
     */
    record Reference(AssemblySymbol symbol, String variant) implements Expression {}

    /** A register, by its name in lower case. It has no value, but a symbol may stand for it. */
    record Register(String name) implements Expression {}

    record Binary(Operator operator, Expression left, Expression right, int depth) implements Expression {}

    static Expression of(Operator operator, Expression left, Expression right) {
        if (left instanceof Literal first && right instanceof Literal second && operator.isDefinedFor(second.value())) {
            return new Literal(operator.apply(first.value(), second.value()));
        }
        return new Binary(operator, left, right, 1 + Math.max(left.depth(), right.depth()));
    }

    default Expression plus(long addend) {
        return addend == 0 ? this : of(Operator.ADD, this, new Literal(addend));
    }
}
