package dev.irmill.codegen.regalloc;

import static dev.irmill.codegen.regalloc.RegisterState.HOME;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.regalloc.RegisterState.Snapshot;

/** Plans, for each edge, the moves that turn the state at its source into the one that its target expects. */
final class EdgeMoves {
    private final Liveness liveness;
    private final MovePlan plan;

    EdgeMoves(Liveness liveness, MovePlan plan) {
        this.liveness = liveness;
        this.plan = plan;
    }

    void run() {
        for (int index = 0; index < liveness.blocks.length; index++) {
            MachineBlock source = liveness.blocks[index];
            for (int edge = 0; edge < source.successors().size(); edge++) {
                MachineBlock target = source.successors().get(edge);
                Snapshot entry = plan.entry(liveness.indexOf(target));
                if (entry == null) {
                    continue;
                }
                float frequency = target.isAddressTaken() ? Float.POSITIVE_INFINITY : source.edgeFrequency(edge);
                moveLiveValues(plan.exit(index), entry, liveness.indexOf(target), frequency);
                passArguments(plan.exit(index), entry, source.arguments(edge), target.parameters());
                int group = plan.closeGroup();
                if (group != MovePlan.NO_GROUP) {
                    plan.addEdge(source, target, group);
                }
            }
        }
    }

    private void moveLiveValues(Snapshot exit, Snapshot entry, int target, float frequency) {
        for (long rest = exit.occupied() & ~exit.clean(); rest != 0; rest &= rest - 1) {
            int from = Long.numberOfTrailingZeros(rest);
            int value = exit.valueIn(from);
            int to = entry.registerOf(value);
            if ((to == HOME || entry.isClean(to)) && liveness.isLiveIn(value, target)) {
                plan.lateStore(value, from, frequency);
            }
        }
        long rest = entry.occupied();
        for (int value : entry.values()) {
            int to = Long.numberOfTrailingZeros(rest);
            rest &= rest - 1;
            boolean inPlace = (exit.occupied() & 1L << to) != 0 && exit.valueIn(to) == value;
            if (!inPlace && liveness.isLiveIn(value, target)) {
                plan.move(value, to, value, exit.registerOf(value));
            }
        }
    }

    private void passArguments(Snapshot exit, Snapshot entry, int[] arguments, int[] parameters) {
        for (int i = 0; i < parameters.length; i++) {
            if (!liveness.isUsed(parameters[i])) {
                continue;
            }
            int to = entry.registerOf(parameters[i]);
            int from = exit.registerOf(arguments[i]);
            if (liveness.recipes.isUndefined(arguments[i])) {
                continue;
            }
            if (to == HOME) {
                plan.noteRead(parameters[i]);
                // A parameter that lives at home is always clean, so passing it to itself takes nothing.
                if (arguments[i] != parameters[i]) {
                    plan.move(parameters[i], HOME, arguments[i], from);
                }
            } else if (to != from) {
                plan.move(parameters[i], to, arguments[i], from);
            }
        }
    }
}
