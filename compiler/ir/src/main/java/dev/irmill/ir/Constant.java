package dev.irmill.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value known before the program runs. Each has one form and exists once in its module, so {@code ==} compares
 * constants; only the contents of {@link ConstantBytes} are not compared. {@link Constants} makes the compound ones.
 */
public abstract sealed class Constant extends Value
        permits ConstantInt,
                ConstantFloat,
                ConstantZero,
                Undef,
                Poison,
                ConstantAggregate,
                ConstantSplat,
                ConstantBytes,
                ConstantExpr,
                BlockAddress,
                Symbol {
    /** Kept by {@link StableHash}; 0 until it is asked for. */
    long stableHash;

    Constant(Type type) {
        super(type);
    }

    /** Whether every bit is known to be clear. Negative zero is not. */
    public boolean isZero() {
        return false;
    }

    /** Whether this is {@code undef} or {@code poison} as a whole. */
    public final boolean isUndefOrPoison() {
        return this instanceof Undef || this instanceof Poison;
    }

    /** A field, element or lane, which must exist; null for a constant expression, whose parts are not known. */
    public @Nullable Constant element(long index) {
        return null;
    }

    /** A scalar itself, or the value of all lanes of a vector; null if they differ or are not known. */
    public final @Nullable Constant splatValue() {
        if (!type().isVector()) {
            return this;
        }
        return this instanceof ConstantAggregate ? null : element(0);
    }

    /** The constants that this one is written with. A symbol has none. */
    public List<Constant> operands() {
        return List.of();
    }
}
