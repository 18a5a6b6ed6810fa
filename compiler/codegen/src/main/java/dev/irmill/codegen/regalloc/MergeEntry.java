package dev.irmill.codegen.regalloc;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.regalloc.RegisterState.Snapshot;
import java.util.Arrays;

/**
 * Chooses the state on entry to a block whose predecessors have all been scanned. They vote, each with its frequency,
 * on whether a value is in a register and in which, so the moves fall on the edges that run least.
 */
final class MergeEntry {
    /** The share of entries on which a reload is accepted, for a value that this block does not need at once. */
    private static final float RELOAD_SHARE = 0.3f;

    private final Liveness liveness;
    private final MovePlan plan;
    private final Cursor cursor;
    private final RegisterState state;
    private final Preferences preferences;
    private final IntList candidates = new IntList();
    private final int[] seenIn;
    private final float[] support;
    private final float[] leads;
    private final byte[] leaders;
    private final boolean[] dirty;

    MergeEntry(Liveness liveness, MovePlan plan, Cursor cursor, RegisterState state, Preferences preferences) {
        this.liveness = liveness;
        this.plan = plan;
        this.cursor = cursor;
        this.state = state;
        this.preferences = preferences;
        seenIn = new int[liveness.valueCount];
        support = new float[liveness.valueCount];
        leads = new float[liveness.valueCount];
        leaders = new byte[liveness.valueCount];
        dirty = new boolean[liveness.valueCount];
    }

    /** Fills the empty state, from these registers only. */
    void choose(MachineBlock block, long allowed) {
        float total = collectVotes(block);
        long[] ranking = new long[candidates.size()];
        int count = 0;
        for (int i = 0; i < candidates.size(); i++) {
            int value = candidates.get(i);
            if (deservesRegister(value, total)) {
                aimAtLastUse(value, block);
                float urgency = cursor.isUsedSoon(value) ? total / 4 : 0;
                ranking[count++] = Ranking.entry(support[value] + leads[value] + urgency, value);
            }
        }
        Arrays.sort(ranking, 0, count);
        for (int i = count - 1; i >= 0; i--) {
            int value = Ranking.value(ranking[i]);
            int register = leaders[value];
            if (register != RegisterState.HOME && (allowed & ~state.occupied() & 1L << register) != 0) {
                state.assign(value, register, !dirty[value]);
            }
        }
        for (int i = count - 1; i >= 0; i--) {
            int value = Ranking.value(ranking[i]);
            long free = allowed & liveness.bank(value) & ~state.occupied();
            if (state.registerOf(value) == RegisterState.HOME && free != 0) {
                state.assign(value, preferences.choose(value, free, 0), !dirty[value]);
            }
        }
    }

    /**
     * A value that this block only passes on in a fixed register arrives in that. For a return it matters most: a path
     * that needs no preserved register then gets by without a frame.
     */
    private void aimAtLastUse(int value, MachineBlock block) {
        if (!cursor.isUsedSoon(value) || cursor.isLiveOut(value)) {
            return;
        }
        int position = cursor.nextUse(value);
        if (liveness.useWeight(value, position, cursor.exit()) > 0) {
            return;
        }
        MachineFunction function = liveness.function;
        int user = block.code().get(position - cursor.position() - 1);
        for (int i = 0; i < function.operandCount(user); i++) {
            long operand = function.operand(user, i);
            if (Operand.isVirtual(operand) && Operand.index(operand) == value && Operand.fixedRegister(operand) >= 0) {
                leaders[value] = (byte) Operand.fixedRegister(operand);
                leads[value] = 0;
            }
        }
    }

    private boolean deservesRegister(int value, float total) {
        float missing = total - support[value];
        if (missing <= total * RELOAD_SHARE || cursor.isUsedSoon(value)) {
            return true;
        }
        boolean callFollows = liveness.nextCall(cursor.position()) < cursor.exit();
        return !callFollows && missing <= total * (1 - RELOAD_SHARE) && preferences.weightAhead(value) >= total;
    }

    /** Counts the votes of the predecessors that have been scanned, and returns their weight. */
    float collectVotes(MachineBlock block) {
        candidates.clear();
        int[] parameters = block.parameters();
        for (int parameter : parameters) {
            if (liveness.isUsed(parameter)) {
                enroll(parameter);
                dirty[parameter] = true;
            }
        }
        float total = 0;
        for (int i = 0; i < block.predecessors().size(); i++) {
            MachineBlock source = block.predecessors().get(i);
            if (liveness.indexOf(source) >= cursor.block()) {
                continue;
            }
            float weight = source.frequencyTo(block);
            total += weight;
            Snapshot exit = plan.exit(liveness.indexOf(source));
            voteForLiveValues(exit, weight);
            if (parameters.length > 0) {
                voteForParameters(parameters, source.argumentsFor(block), exit, weight);
            }
        }
        return total;
    }

    private void voteForLiveValues(Snapshot exit, float weight) {
        long rest = exit.occupied();
        for (int value : exit.values()) {
            int register = Long.numberOfTrailingZeros(rest);
            rest &= rest - 1;
            if (cursor.isLiveIn(value)) {
                enroll(value);
                support[value] += weight;
                dirty[value] |= !exit.isClean(register);
                vote(value, register, weight);
            }
        }
    }

    private void voteForParameters(int[] parameters, int[] arguments, Snapshot exit, float weight) {
        for (int i = 0; i < parameters.length; i++) {
            int register = exit.registerOf(arguments[i]);
            if (register != RegisterState.HOME || liveness.recipes.contains(arguments[i])) {
                support[parameters[i]] += weight;
            }
            if (register != RegisterState.HOME && !cursor.isLiveIn(arguments[i])) {
                vote(parameters[i], register, weight);
            }
        }
    }

    private void enroll(int value) {
        if (!isCandidate(value)) {
            seenIn[value] = cursor.block() + 1;
            candidates.add(value);
            support[value] = 0;
            leads[value] = 0;
            leaders[value] = RegisterState.HOME;
            dirty[value] = false;
        }
    }

    /** One step of a weighted majority vote, which needs no count for each register. */
    private void vote(int value, int register, float weight) {
        if (leaders[value] == register) {
            leads[value] += weight;
        } else if (leads[value] >= weight && leaders[value] != RegisterState.HOME) {
            leads[value] -= weight;
        } else {
            leaders[value] = (byte) register;
            leads[value] = weight - leads[value];
        }
    }

    private boolean isCandidate(int value) {
        return seenIn[value] == cursor.block() + 1;
    }

    /** After the votes: the register that most predecessors hold the value in, if any does. */
    int leader(int value) {
        return isCandidate(value) ? leaders[value] : RegisterState.HOME;
    }

    /** After the votes: whether the value is at home on every edge. */
    boolean isClean(int value) {
        return !isCandidate(value) || !dirty[value];
    }
}
