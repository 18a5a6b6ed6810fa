package dev.irmill.prove.semantics;

import dev.irmill.prove.smt.Expr;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One integer, floating-point number or pointer. A vector or aggregate is a list of lanes.
 *
 * @param bits for a pointer, its offset in its object
 * @param object for a pointer, the number of the object that it may access
 */
public record Lane(Expr bits, Expr poison, @Nullable Expr object) {
    public Lane(Expr bits, Expr poison) {
        this(bits, poison, null);
    }

    public static Lane of(Expr bits) {
        return new Lane(bits, bits.pool().truth(false));
    }

    public static Lane pick(Expr condition, Lane ifTrue, Lane ifFalse) {
        Expr object = ifTrue.object == null ? null : condition.pick(ifTrue.object, ifFalse.pointee());
        return new Lane(
                condition.pick(ifTrue.bits, ifFalse.bits), condition.pick(ifTrue.poison, ifFalse.poison), object);
    }

    public static List<Lane> pick(Expr condition, List<Lane> ifTrue, List<Lane> ifFalse) {
        return IntStream.range(0, ifTrue.size())
                .mapToObj(i -> pick(condition, ifTrue.get(i), ifFalse.get(i)))
                .toList();
    }

    /** The object of a lane that is known to be a pointer. */
    public Expr pointee() {
        return Objects.requireNonNull(object);
    }

    public int width() {
        return bits.width();
    }

    public Lane withBits(Expr other) {
        return new Lane(other, poison, object);
    }

    public Lane poisonedIf(Expr condition) {
        return new Lane(bits, poison.or(condition), object);
    }

    public Lane map(UnaryOperator<Expr> change) {
        return new Lane(change.apply(bits), change.apply(poison), object == null ? null : change.apply(object));
    }

    public List<Expr> parts() {
        return object == null ? List.of(bits, poison) : List.of(bits, poison, object);
    }

    /** Whether this lane may stand where the other did. */
    public Expr refines(Lane original) {
        Expr same = bits.eq(original.bits);
        if (object != null) {
            same = same.and(object.eq(original.pointee()));
        }
        Expr defined = poison.equals(original.poison) ? same : poison.not().and(same);
        return original.poison.or(defined);
    }
}
