package dev.irmill.ir.interp;

import dev.irmill.ir.Type;
import dev.irmill.ir.fp.FloatValue;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compares what the world saw of two runs. The target may be more defined than the source, and no different. */
final class Refinement {
    private final Run source;
    private final Run target;

    private Refinement(Run source, Run target) {
        this.source = source;
        this.target = target;
    }

    static @Nullable String difference(Outcome before, Outcome after) {
        Refinement refinement = new Refinement(before.run, after.run);
        List<Event> expected = before.run.events;
        List<Event> actual = after.run.events;
        for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
            String difference = refinement.difference(expected.get(i), actual.get(i));
            if (difference != null) {
                return difference;
            }
        }
        Datum value = before.value();
        Datum other = after.value();
        if (before.kind() != after.kind()
                || (value != null && other != null && !refinement.allows(value, other, before.type))) {
            return contrast("the function", before, after);
        }
        if (expected.size() != actual.size()) {
            int first = Math.min(expected.size(), actual.size());
            String what =
                    (first < expected.size() ? expected : actual).get(first).what();
            return what + (first < expected.size() ? " is lost" : " is new");
        }
        boolean lost = (before.run.strictExceptions & ~after.run.exceptions) != 0;
        if (lost || (after.run.strictExceptions & ~before.run.exceptions) != 0) {
            return contrast("the floating-point exceptions", before.run.exceptions, after.run.exceptions);
        }
        return refinement.memoryDifference("at the end", before.run.finalMemory, after.run.finalMemory);
    }

    private static String contrast(String subject, Object before, Object after) {
        return subject + ": before " + before + ", after " + after;
    }

    private @Nullable String difference(Event expected, Event actual) {
        if (!expected.what().equals(actual.what())
                || expected.values().size() != actual.values().size()) {
            return contrast("the next effect", expected.what(), actual.what());
        }
        for (int i = 0; i < expected.values().size(); i++) {
            Datum value = expected.values().get(i);
            Datum other = actual.values().get(i);
            String operand = "operand " + i + " of " + expected.what();
            if (!allows(value, other, expected.types().get(i))) {
                return contrast(operand, value, other);
            }
            Contents pointee = expected.pointees().get(i);
            Contents otherPointee = actual.pointees().get(i);
            if (pointee != null && otherPointee != null) {
                int from = offsetOf((Scalar) value);
                int otherFrom = offsetOf((Scalar) other);
                for (int at = 0;
                        at < Math.min(pointee.bits.length - from, otherPointee.bits.length - otherFrom);
                        at++) {
                    Scalar wanted = pointee.byteAt(from + at);
                    Scalar found = otherPointee.byteAt(otherFrom + at);
                    if (!found.isAmong(wanted, Byte.SIZE)) {
                        return contrast("byte " + at + " behind " + operand, wanted, found);
                    }
                }
            }
        }
        return memoryDifference("at " + expected.what(), expected.memory(), actual.memory());
    }

    private static int offsetOf(Scalar pointer) {
        return (int) (pointer.bits - Objects.requireNonNull(pointer.region).address);
    }

    private boolean allows(Datum expected, Datum actual, Type type) {
        if (expected instanceof Scalar wanted && actual instanceof Scalar found) {
            if (wanted.kind == Scalar.Kind.APPROXIMATE && type.isFloat()) {
                return FloatSemantics.isClose(found, wanted, FloatValue.formatOf(type));
            }
            boolean hasBits = type.isPointer() || type.scalarBits() != 0;
            return !hasBits || found.isAmong(wanted, source.operations.widthOf(type));
        }
        if (!(expected instanceof Aggregate wanted && actual instanceof Aggregate found)
                || wanted.size() != found.size()) {
            return false;
        }
        for (int i = 0; i < wanted.size(); i++) {
            if (!allows(wanted.get(i), found.get(i), type.elementAt(i))) {
                return false;
            }
        }
        return true;
    }

    private @Nullable String memoryDifference(
            String when, Map<Region, Contents> expected, Map<Region, Contents> actual) {
        if (expected.isEmpty() && actual.isEmpty()) {
            return null;
        }
        Set<Region> regions = new LinkedHashSet<>(expected.keySet());
        regions.addAll(actual.keySet());
        for (Region region : regions) {
            Contents wanted = expected.get(region);
            Contents found = actual.get(region);
            wanted = wanted != null ? wanted : source.memory().untouched(region);
            found = found != null ? found : target.memory().untouched(region);
            for (int at = 0; wanted.alive && at < region.size; at++) {
                if (wanted.states[at] == Contents.UNSEEN && found.states[at] == Contents.UNSEEN) {
                    continue;
                }
                source.world.reveal(region, wanted, at, 1, null, source.layout);
                source.world.reveal(region, found, at, 1, null, source.layout);
                if (!found.byteAt(at).isAmong(wanted.byteAt(at), Byte.SIZE)) {
                    return contrast("byte " + at + " of " + region + " " + when, wanted.byteAt(at), found.byteAt(at));
                }
            }
        }
        return null;
    }
}
