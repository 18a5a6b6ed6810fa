package dev.irmill.opt.analysis;

import dev.irmill.ir.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An arc of the circle of integers of at most 64 bits: from {@code first} upwards, wrapping if need be, to
 * {@code last}. These are exactly the sets that one add and one compare can test for.
 */
public record Range(int width, long first, long last, boolean isEmpty) {
    public static Range of(int width, long first, long last) {
        return new Range(width, first & Bits.mask(width), last & Bits.mask(width), false);
    }

    public static Range empty(int width) {
        return new Range(width, 0, 0, true);
    }

    public static Range full(int width) {
        return of(width, 0, -1);
    }

    /** The values that stand in this relation to a constant. */
    public static Range satisfying(Predicate predicate, long constant, int width) {
        return switch (predicate) {
            case EQ -> of(width, constant, constant);
            case ULE -> of(width, 0, constant);
            case UGE -> of(width, constant, -1);
            case SLE -> of(width, Bits.minSigned(width), constant);
            case SGE -> of(width, constant, Bits.maxSigned(width));
            default -> satisfying(predicate.inverse(), constant, width).complement();
        };
    }

    /** One less than the number of values. */
    public long span() {
        return (last - first) & Bits.mask(width);
    }

    public boolean isFull() {
        return !isEmpty && span() == Bits.mask(width);
    }

    public boolean isSingle() {
        return !isEmpty && first == last;
    }

    public boolean wrapsUnsigned() {
        return Bits.below(last, first);
    }

    public boolean wrapsSigned() {
        return signedLast() < signedFirst();
    }

    public long signedFirst() {
        return Bits.signExtend(first, width);
    }

    public long signedLast() {
        return Bits.signExtend(last, width);
    }

    public Range complement() {
        if (isEmpty) {
            return full(width);
        }
        return isFull() ? empty(width) : of(width, last + 1, first - 1);
    }

    /** Each value plus an offset. */
    public Range plus(long offset) {
        return isEmpty ? this : of(width, first + offset, last + offset);
    }

    public boolean contains(long value) {
        return !isEmpty && !Bits.below(span(), (value - first) & Bits.mask(width));
    }

    public boolean contains(Range other) {
        return other.isDisjointFrom(complement());
    }

    public boolean isDisjointFrom(Range other) {
        return isEmpty || other.isEmpty || !(contains(other.first) || other.contains(first));
    }

    /** The values in both; null if they form two arcs. */
    public @Nullable Range intersect(Range other) {
        if (isDisjointFrom(other)) {
            return empty(width);
        }
        if (contains(other)) {
            return other;
        }
        if (other.contains(this)) {
            return this;
        }
        if (contains(other.first)) {
            return other.contains(first) ? null : of(width, other.first, last);
        }
        return of(width, first, other.last);
    }

    /** The values in either; null if they form two arcs. */
    public @Nullable Range union(Range other) {
        Range neither = complement().intersect(other.complement());
        return neither == null ? null : neither.complement();
    }

    public IntFacts toFacts() {
        IntFacts facts = IntFacts.unknown(width);
        if (!isEmpty && !wrapsUnsigned()) {
            facts = IntFacts.ofUnsigned(width, first, last);
        }
        if (!isEmpty && !wrapsSigned()) {
            facts = facts.and(IntFacts.ofSigned(width, signedFirst(), signedLast()));
        }
        return facts;
    }
}
