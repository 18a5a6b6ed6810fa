package dev.irmill.ir.interp;

import dev.irmill.ir.Type;
import java.util.List;
import java.util.Map;

/**
 * Something that the world sees a run do: an external call, a volatile access, or its end.
 *
 * @param values the arguments, or the result
 * @param pointees by the index of a value that points into an object of the run's own, that object's contents
 * @param memory the visible regions that have been written
 */
record Event(
        String what,
        List<Datum> values,
        List<Type> types,
        Map<Integer, Contents> pointees,
        Map<Region, Contents> memory) {
    static Event of(String what, List<Datum> values, List<Type> types) {
        return new Event(what, values, types, Map.of(), Map.of());
    }
}
