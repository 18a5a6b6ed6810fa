package dev.irmill.opt.vector;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Type;
import dev.irmill.opt.loop.Walk;
import dev.irmill.opt.recurrence.Affine;
import dev.irmill.opt.recurrence.LoopBody;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How a vector loop does one load or store, or a group of them.
 *
 * @param members in the program's order
 * @param lowest the member with the lowest address
 * @param masked whether it must leave out the lanes in which its block does not run
 */
record Transfer(Kind kind, List<Walk> members, Walk lowest, boolean masked) {
    enum Kind {
        /** A load from the same place in each iteration. */
        UNIFORM,
        /** One vector, forward or backward. */
        DENSE,
        /** The fields of an array of records: one long vector, and shuffles. */
        INTERLEAVED,
        /** Lane by lane, at a fixed distance. */
        SPACED,
        /** A load, lane by lane, from wherever each lane's address says. */
        GATHERED
    }

    private static final int MAX_FIELDS = 4;

    /** Gives each access its transfer. Only those that run in each iteration are grouped. */
    static Map<Instruction, Transfer> plan(List<Walk> walks, Set<Walk> masked, LoopBody body) {
        Map<Instruction, Transfer> transfers = new LinkedHashMap<>();
        List<Walk> free = new ArrayList<>(walks);
        free.removeIf(
                walk -> !isField(walk) || !body.runsEachIteration(walk.access().block()));
        while (!free.isEmpty()) {
            Walk lowest = Collections.min(free, Comparator.comparingLong(Walk::offset));
            List<Walk> members =
                    free.stream().filter(walk -> isInRecordOf(walk, lowest)).toList();
            free.removeAll(members);
            Transfer group = new Transfer(Kind.INTERLEAVED, members, lowest, false);
            long filled = members.stream().map(Walk::offset).distinct().count();
            if (!lowest.isStore() || (members.size() == group.fields() && filled == group.fields())) {
                members.forEach(member -> transfers.put(member.access(), group));
            }
        }
        for (Walk walk : walks) {
            transfers.putIfAbsent(
                    walk.access(), new Transfer(kindOf(walk), List.of(walk), walk, masked.contains(walk)));
        }
        return transfers;
    }

    private static boolean isField(Walk walk) {
        return walk.stride() > walk.size()
                && walk.stride() <= MAX_FIELDS * walk.size()
                && walk.stride() % walk.size() == 0;
    }

    private static boolean isInRecordOf(Walk walk, Walk lowest) {
        long distance = walk.offset() - lowest.offset();
        return walk.keepsPaceWith(lowest)
                && walk.isStore() == lowest.isStore()
                && walk.access().accessType() == lowest.access().accessType()
                && Long.compareUnsigned(distance, lowest.stride()) < 0
                && distance % walk.size() == 0;
    }

    static Kind kindOf(Walk walk) {
        Affine address = walk.address();
        if (address == null || address.isInvariant()) {
            return address == null ? Kind.GATHERED : Kind.UNIFORM;
        }
        return Math.abs(walk.stride()) == walk.size() ? Kind.DENSE : Kind.SPACED;
    }

    Type lane() {
        return lowest.access().accessType();
    }

    int fields() {
        return (int) (lowest.stride() / lowest.size());
    }

    int fieldOf(Walk member) {
        return (int) ((member.offset() - lowest.offset()) / lowest.size());
    }

    /** Where it happens: loads at their first member, and stores at their last. */
    Instruction place() {
        return members.get(lowest.isStore() ? members.size() - 1 : 0).access();
    }

    /** Whether the long vector reaches past the last field that is read, and so into the next iteration's record. */
    boolean overruns() {
        return kind == Kind.INTERLEAVED && members.stream().noneMatch(member -> fieldOf(member) == fields() - 1);
    }

    int cost(int lanes, Costs costs) {
        int registers = costs.registers(lane(), lanes);
        return switch (kind) {
            case UNIFORM -> 2;
            case DENSE -> registers * (masked ? 3 : 1) + (lowest.stride() < 0 ? costs.permutation(lane(), lanes) : 0);
            case INTERLEAVED -> registers * fields() + members.size() * costs.interleaving(lane(), lanes, fields());
            case SPACED -> lanes + costs.insertion(lane(), lanes - registers);
            case GATHERED -> 3 * lanes + costs.insertion(lane(), lanes - registers);
        };
    }
}
