package dev.irmill.codegen.regalloc;

import dev.irmill.codegen.mir.MachineBlock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** For checking allocations: the values that each place is known to hold, on every path to some point. The sets never change, so copies share them. */
public final class Holdings {
    private final Map<Long, Set<Integer>> places = new HashMap<>();

    /** The values that are undefined on every path here, which any place may be taken to hold. */
    private final Set<Integer> undefined = new HashSet<>();

    /** What arrives at a block along one edge. */
    public interface Edge {
        Holdings cross(MachineBlock source, MachineBlock target, Holdings atEnd);
    }

    /** Runs each block that the first can reach on what is known at its start, until no start loses anything. */
    public static void follow(
            List<MachineBlock> blocks,
            Holdings atEntry,
            Function<MachineBlock, List<MachineBlock>> successors,
            BiConsumer<MachineBlock, Holdings> run,
            Edge edge) {
        Map<MachineBlock, Integer> positions = new HashMap<>();
        blocks.forEach(block -> positions.put(block, positions.size()));
        Map<MachineBlock, Holdings> entries = new HashMap<>(Map.of(blocks.get(0), atEntry));
        TreeSet<Integer> work = new TreeSet<>(Set.of(0));
        while (!work.isEmpty()) {
            MachineBlock block = blocks.get(work.first());
            work.remove(work.first());
            Holdings holdings = Objects.requireNonNull(entries.get(block)).copy();
            run.accept(block, holdings);
            for (MachineBlock target : successors.apply(block)) {
                Holdings arriving = edge.cross(block, target, holdings);
                Holdings known = entries.putIfAbsent(target, arriving);
                if (known == null || known.keepCommon(arriving)) {
                    work.add(Objects.requireNonNull(positions.get(target)));
                }
            }
        }
    }

    public boolean holds(long place, int value) {
        return get(place).contains(value) || isUndefined(value);
    }

    boolean isUndefined(int value) {
        return undefined.contains(value);
    }

    public void setUndefined(int value, boolean isUndefined) {
        if (isUndefined) {
            undefined.add(value);
        } else {
            undefined.remove(value);
        }
    }

    public Holdings copy() {
        Holdings copy = new Holdings();
        copy.places.putAll(places);
        copy.undefined.addAll(undefined);
        return copy;
    }

    public Set<Integer> get(long place) {
        return places.getOrDefault(place, Set.of());
    }

    public void set(long place, Set<Integer> values) {
        places.put(place, values);
    }

    /** A value is defined anew, so that older copies of it are void. */
    public void forget(int value) {
        places.replaceAll((place, values) -> {
            if (!values.contains(value)) {
                return values;
            }
            Set<Integer> fewer = new HashSet<>(values);
            fewer.remove(value);
            return fewer;
        });
    }

    /** A name is defined anew, as another for a value. */
    public void copyName(int value, int name) {
        if (value != name) {
            forget(name);
            alsoName(this, value, name);
            setUndefined(name, isUndefined(value));
        }
    }

    /** Each place that held a value in an earlier state holds the same under another name. */
    void alsoName(Holdings earlier, int value, int name) {
        earlier.places.forEach((place, values) -> {
            if (values.contains(value)) {
                Set<Integer> more = new HashSet<>(get(place));
                more.add(name);
                set(place, more);
            }
        });
    }

    /** Keeps what both states know, and tells whether that is less than before. */
    boolean keepCommon(Holdings other) {
        Set<Integer> defined = new HashSet<>(undefined);
        defined.removeAll(other.undefined);
        boolean changed = undefined.removeAll(defined);
        for (int value : defined) {
            alsoName(other, value, value);
        }
        for (Map.Entry<Long, Set<Integer>> entry : places.entrySet()) {
            Set<Integer> common = new HashSet<>(entry.getValue());
            if (common.removeIf(value -> !other.holds(entry.getKey(), value))) {
                entry.setValue(common);
                changed = true;
            }
        }
        return changed;
    }
}
