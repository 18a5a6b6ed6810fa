package dev.irmill.prove.functions;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Type;
import dev.irmill.prove.semantics.Choices;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Op;
import dev.irmill.prove.smt.Pool;
import dev.irmill.prove.smt.Sort;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The state of one version's execution. Blocks are encoded one after another, each under the condition that control
 * reaches it, so there is a single state and nothing to merge.
 */
final class Trace {
    private static final int DEEPEST_CONJUNCTION = 40;

    final Pool pool;
    final Choices choices;
    final Allocations allocations;
    final Shapes shapes;
    final Memory memory = new Memory(this);
    final List<Event> events = new ArrayList<>();

    Claims claims = Claims.NONE;

    /** The condition under which the branches lead to the present block. */
    Expr path;

    /** That no call so far has exited, unwound out of the function or gone on forever. */
    Expr running;

    Expr undefined;

    /** The number of events so far. */
    Expr clock;

    /** The function's own objects whose address other code may know, each with the condition for that. */
    private final Map<Expr, Expr> escapes = new LinkedHashMap<>();

    private final Set<Expr> ownObjects = new LinkedHashSet<>();

    Trace(Pool pool, Allocations allocations, DataLayout layout) {
        this.pool = pool;
        this.choices = new Choices(pool);
        this.allocations = allocations;
        this.shapes = new Shapes(layout);
        path = pool.truth(true);
        running = pool.truth(true);
        undefined = pool.truth(false);
        clock = pool.bits(Short.SIZE, 0);
    }

    Expr reached() {
        return path.and(running);
    }

    void undefinedIf(Expr condition) {
        undefined = undefined.or(reached().and(condition));
    }

    void requireDefined(List<Lane> value) {
        value.forEach(lane -> undefinedIf(choices.isIllDefined(lane)));
    }

    /** The condition of an earlier block, or true if the present one plainly comes after that. */
    Expr given(Expr earlier) {
        return isConjunct(earlier, path, new int[] {DEEPEST_CONJUNCTION}) ? pool.truth(true) : earlier;
    }

    private static boolean isConjunct(Expr part, Expr whole, int[] budget) {
        if (part.equals(whole)) {
            return true;
        }
        return whole.op() == Op.AND
                && budget[0]-- > 0
                && (isConjunct(part, whole.operand(1), budget) || isConjunct(part, whole.operand(0), budget));
    }

    void addOwnObject(Expr object) {
        ownObjects.add(object);
    }

    /** Notes that something is learned of a pointer's address. */
    void capture(Lane lane) {
        if (lane.object() != null) {
            undefinedIf(claims.forbidCapture(lane));
        }
    }

    void escape(Lane lane) {
        if (lane.object() != null) {
            for (Expr object : ownObjects) {
                Expr escaping = path.and(Allocations.byCases(lane.pointee(), object::eq));
                if (!escaping.isFalse()) {
                    escapes.merge(object, escaping, Expr::or);
                }
            }
        }
    }

    /** Gives other code an object from the start, as a {@code noalias} argument's caller has it. */
    void share(Expr object) {
        escapes.put(object, pool.truth(true));
    }

    Map<Expr, Expr> escapes() {
        return new LinkedHashMap<>(escapes);
    }

    /** The object of a pointer that comes from outside: a foreign one, or one that has escaped. */
    Expr anyKnownObject(String name, Expr... operands) {
        Expr object = allocations.foreign(name, operands);
        Expr own = pool.unknown("own " + name, object.sort(), operands);
        for (Map.Entry<Expr, Expr> escape : escapes.entrySet()) {
            object = escape.getValue().and(own.eq(escape.getKey())).pick(escape.getKey(), object);
        }
        return object;
    }

    /** A pointer to an address, with the object that the address alone decides. */
    Lane pointerTo(Lane address) {
        Expr bits = address.bits();
        Expr isNull = allocations.isNullValid() ? pool.truth(false) : bits.eq(0);
        return pointerInto(isNull.pick(allocations.none(), anyKnownObject("object at", bits)), address);
    }

    Lane pointerInto(Expr object, Lane address) {
        Expr offset = address.bits().sub(allocations.start(object, address.width()));
        return new Lane(offset, address.poison(), object);
    }

    /** A value about which nothing is known, but that the same name and operands give the same. */
    List<Lane> unknown(String name, Type type, Expr... operands) {
        List<Lane> lanes = new ArrayList<>();
        for (Type lane : shapes.lanesOf(type)) {
            String each = name + " " + lanes.size();
            lanes.add(new Lane(
                    pool.unknown(each, Sort.bits(shapes.widthOf(lane)), operands),
                    pool.unknown("poison " + each, Sort.BOOL, operands),
                    lane.isPointer() ? anyKnownObject("object " + each, operands) : null));
        }
        return lanes;
    }
}
