package dev.irmill.opt.vector;

import dev.irmill.ir.Instruction;
import dev.irmill.opt.loop.Walk;
import dev.irmill.opt.memory.AliasAnalysis;
import dev.irmill.opt.recurrence.Affine;
import dev.irmill.opt.recurrence.Sum;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds how many iterations may run together, as far as memory is concerned.
 *
 * <p>A vector loop does one access for all its lanes before the next. That goes wrong if an access meets, in a later
 * iteration, what a later access touches in an earlier one. For two that are a constant apart, that gives a limit on
 * the lanes. For the others, unless alias analysis parts them, it gives a test before the loop.
 */
final class Dependences {
    private static final int MAX_LANES = 128;

    /** The least and the greatest of some constants. */
    record Span(long least, long greatest) {
        Span with(Span other) {
            return new Span(Math.min(least, other.least), Math.max(greatest, other.greatest));
        }
    }

    /** The variable part of how far one dense access runs ahead of an earlier one, and the bytes of their elements. */
    record Lead(Sum distance, long size) {}

    /** Two families that must not overlap anywhere. */
    record Pair(Affine one, Affine other) {}

    final Map<Lead, Span> leads = new LinkedHashMap<>();
    final Set<Pair> apart = new LinkedHashSet<>();

    /** The bytes that the members of each family in a pair touch in the first iteration, the end excluded. */
    final Map<Affine, Span> extents = new HashMap<>();

    int maxLanes = MAX_LANES;

    private final Map<Instruction, Transfer> transfers;
    private final Map<Instruction, Integer> positions = new HashMap<>();

    Dependences(Map<Instruction, Transfer> transfers) {
        this.transfers = transfers;
    }

    /** Takes the accesses in the program's order. */
    @Nullable
    Obstacle examine(List<Walk> walks, AliasAnalysis alias) {
        walks.forEach(walk -> positions.put(walk.access(), positions.size()));
        for (int i = 0; i < walks.size(); i++) {
            for (int j = i + 1; j < walks.size(); j++) {
                Walk first = walks.get(i);
                Walk second = walks.get(j);
                if (!first.isStore() && !second.isStore()) {
                    continue;
                }
                if (first.keepsPaceWith(second)) {
                    limit(first, second);
                } else if (alias.mayOverlap(first.region(), second.region()) && !addTest(first, second)) {
                    return Obstacle.SCATTERED;
                }
            }
        }
        return maxLanes < 2 ? Obstacle.DEPENDENCE : null;
    }

    int testCount() {
        return leads.size() + apart.size();
    }

    private Transfer transferOf(Walk walk) {
        return Objects.requireNonNull(transfers.get(walk.access()));
    }

    private int placeOf(Walk walk) {
        return Objects.requireNonNull(positions.get(transferOf(walk).place()));
    }

    private void limit(Walk first, Walk second) {
        boolean swapped = placeOf(second) < placeOf(first);
        Walk earlier = swapped ? second : first;
        Walk later = swapped ? first : second;
        for (int apartBy = swapped ? 0 : 1; apartBy < maxLanes; apartBy++) {
            if (earlier.meets(later, apartBy)) {
                maxLanes = apartBy;
            }
        }
    }

    private boolean addTest(Walk first, Walk second) {
        Affine one = first.address();
        Affine other = second.address();
        if (one == null
                || other == null
                || first.access().pointer().type() != second.access().pointer().type()) {
            return false;
        }
        if (isDense(first) && isDense(second) && first.stride() == second.stride()) {
            Sum ahead = other.firstNumber().minus(one.firstNumber()).times(Long.signum(first.stride()));
            leads.merge(
                    new Lead(ahead.variablePart(), first.size()),
                    new Span(ahead.constant(), ahead.constant()),
                    Span::with);
            return Math.abs(ahead.constant()) < Integer.MAX_VALUE;
        }
        if (!apart.contains(new Pair(other.family(), one.family()))) {
            apart.add(new Pair(one.family(), other.family()));
        }
        return extend(one, first) && extend(other, second) && !one.family().equals(other.family());
    }

    private boolean isDense(Walk walk) {
        return transferOf(walk).kind() == Transfer.Kind.DENSE;
    }

    /** The ends of what is accessed only sometimes need not lie in any object, and could wrap. */
    private boolean extend(Affine address, Walk walk) {
        extents.merge(address.family(), new Span(walk.offset(), walk.offset() + walk.size()), Span::with);
        return !transferOf(walk).masked();
    }
}
