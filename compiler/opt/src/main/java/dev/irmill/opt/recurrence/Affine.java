package dev.irmill.opt.recurrence;

import dev.irmill.ir.Value;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value that is {@code base + start + step * k} in iteration {@code k} of a loop, counted from 0, unless it is poison.
 *
 * @param base the pointer that the offsets are from; null for an integer
 */
public record Affine(@Nullable Value base, Sum start, Sum step) {
    static Affine invariant(Sum value) {
        return new Affine(null, value, Sum.of(value.type(), 0));
    }

    public boolean isInvariant() {
        return step.is(0);
    }

    /** The other must be an integer. */
    Affine plus(Affine other) {
        return new Affine(base, start.plus(other.start), step.plus(other.step));
    }

    Affine times(long factor) {
        return new Affine(null, start.times(factor), step.times(factor));
    }

    /** Null if both change. */
    @Nullable
    Affine times(Affine other) {
        if (other.isInvariant()) {
            return new Affine(null, start.times(other.start), step.times(other.start));
        }
        return isInvariant() ? other.times(this) : null;
    }

    /** The same, so much further on in each iteration. */
    public Affine plus(long addend) {
        return new Affine(base, start.plus(addend), step);
    }

    /** The same without the constant part of its start: what all of a family of neighbours have in common. */
    public Affine family() {
        return new Affine(base, start.variablePart(), step);
    }

    /** The offset in an iteration, whose number is unsigned. */
    public Sum at(Sum iteration) {
        return start.plus(step.times(iteration.resized(start.type(), false)));
    }

    /** The first value, with a pointer as its address. */
    public Sum firstNumber() {
        return base == null ? start : start.plus(Sum.of(start.type(), new Atom.Given(base)));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Affine that
                && Objects.equals(base, that.base)
                && start.equals(that.start)
                && step.equals(that.step);
    }

    @Override
    public int hashCode() {
        int hash = Objects.hashCode(base);
        hash = 31 * hash + start.hashCode();
        return 31 * hash + step.hashCode();
    }
}
