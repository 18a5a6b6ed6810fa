package dev.irmill.codegen.regalloc;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.Arrays;

/**
 * Chooses the state on entry to a loop, to which every turn must come back.
 *
 * <p>Values are ranked by how often the loop uses them. From the least used up, each is left at home if its uses run
 * less often than the blocks that would overflow with it: so spills and reloads move out of the loop, and what the loop
 * does not touch waits in memory. If the loop calls, the most used values move to registers that calls preserve.
 */
final class LoopEntry {
    /** The most blocks that are examined for one loop, which keeps deep nests linear. */
    private static final int MOST_BLOCKS = 4_000;

    private static final int UNKNOWN = Integer.MIN_VALUE;

    /** A loop that calls on this share of its turns keeps nothing in the registers that calls destroy. */
    private static final float CALLING_SHARE = 0.7f;

    private final Liveness liveness;
    private final Cursor cursor;
    private final RegisterState state;
    private final Preferences preferences;
    private final MergeEntry votes;
    private final long[] banks;
    private final long calleeSaved;

    /** By block and bank: the most values that live at once beyond the registers that can hold them. */
    private final int[] overflows;

    private final int[] liveMarks;

    LoopEntry(Liveness liveness, Cursor cursor, RegisterState state, Preferences preferences, MergeEntry votes) {
        this.liveness = liveness;
        this.cursor = cursor;
        this.state = state;
        this.preferences = preferences;
        this.votes = votes;
        banks = liveness.file.banks();
        calleeSaved = liveness.file.calleeSaved();
        overflows = new int[liveness.blocks.length * banks.length];
        Arrays.fill(overflows, UNKNOWN);
        liveMarks = new int[liveness.valueCount];
    }

    /** Fills the empty state for the loop from this header to that last block, from these registers only. */
    void choose(MachineBlock header, int last, long allowed) {
        float entries = votes.collectVotes(header);
        float calls = liveness.callsBetween(cursor.position(), liveness.exit(last));
        for (int bank = 0; bank < banks.length; bank++) {
            long[] ranking = rank(header, last, banks[bank]);
            if (ranking.length > 0) {
                int dropped = countDropped(ranking, last, bank, entries);
                int first = Math.max(dropped, ranking.length - Long.bitCount(allowed & banks[bank]));
                long[] kept = Arrays.copyOfRange(ranking, first, ranking.length);
                if (calls > entries) {
                    assignSaved(kept, allowed & banks[bank] & calleeSaved);
                }
                assignRest(kept, allowed & banks[bank], calls);
            }
        }
    }

    /** The values of a bank that live on entry, the least used first. */
    private long[] rank(MachineBlock header, int last, long bank) {
        IntList live = liveness.liveIn(cursor.block());
        long[] ranking = new long[live.size() + header.parameters().length];
        int count = 0;
        for (int i = 0; i < live.size(); i++) {
            int value = live.get(i);
            if (liveness.bank(value) == bank) {
                float weight = liveness.useWeight(value, cursor.position(), liveness.exit(last));
                ranking[count++] = Ranking.entry(liveness.recipes.contains(value) ? weight / 2 : weight, value);
            }
        }
        for (int parameter : header.parameters()) {
            if (liveness.bank(parameter) == bank && liveness.isUsed(parameter)) {
                ranking[count++] = Ranking.entry(weightOfVariable(parameter, last), parameter);
            }
        }
        Arrays.sort(ranking, 0, count);
        return Arrays.copyOf(ranking, count);
    }

    /** A variable that changes in the loop is stored as well as read. */
    private float weightOfVariable(int parameter, int last) {
        return 2 * liveness.useWeight(parameter, cursor.position(), liveness.exit(last));
    }

    private int countDropped(long[] ranking, int last, int bank, float entries) {
        // How often a block runs that overflows by more than each number of values.
        float[] overflowing = new float[ranking.length];
        for (int block = cursor.block(); block <= Math.min(last, cursor.block() + MOST_BLOCKS); block++) {
            int overflow = Math.min(overflow(block, bank), ranking.length);
            if (overflow > 0) {
                overflowing[overflow - 1] += liveness.blocks[block].frequency();
            }
        }
        for (int i = ranking.length - 2; i >= 0; i--) {
            overflowing[i] += overflowing[i + 1];
        }
        int dropped = 0;
        while (dropped < ranking.length) {
            boolean inRegister = votes.leader(Ranking.value(ranking[dropped])) != RegisterState.HOME;
            float costAtHome = Ranking.weight(ranking[dropped]) + (inRegister ? entries : -entries);
            if (costAtHome >= Math.min(overflowing[dropped], cursor.frequency() * 1.5f)) {
                break;
            }
            dropped++;
        }
        return dropped;
    }

    private void assignSaved(long[] kept, long saved) {
        IntList chosen = new IntList();
        for (int i = kept.length - 1; i >= 0 && chosen.size() < Long.bitCount(saved); i--) {
            int value = Ranking.value(kept[i]);
            boolean needless = Ranking.weight(kept[i]) == 0 && votes.leader(value) == RegisterState.HOME;
            if (!needless && meetsCalls(value)) {
                chosen.add(value);
            }
        }
        for (int i = 0; i < chosen.size(); i++) {
            keepInPlace(chosen.get(i), saved);
        }
        for (int i = 0; i < chosen.size(); i++) {
            int value = chosen.get(i);
            if (state.registerOf(value) == RegisterState.HOME) {
                assign(value, preferences.chooseUnclaimed(value, saved & ~state.occupied()));
            }
        }
    }

    /** Whether a call runs while the value lives, or while one does that a later turn gets in its place. */
    private boolean meetsCalls(int value) {
        if (cursor.isLiveIn(value) || liveness.callWeight(value) > 0) {
            return true;
        }
        MachineBlock header = liveness.blocks[cursor.block()];
        int index = 0;
        while (header.parameters()[index] != value) {
            index++;
        }
        for (MachineBlock latch : header.predecessors()) {
            if (liveness.indexOf(latch) >= cursor.block()
                    && liveness.callWeight(latch.argumentsFor(header)[index]) > 0) {
                return true;
            }
        }
        return false;
    }

    private void assignRest(long[] kept, long allowed, float calls) {
        for (int i = kept.length - 1; i >= 0; i--) {
            if (paysDespiteCalls(kept[i], calls)) {
                keepInPlace(Ranking.value(kept[i]), allowed);
            }
        }
        for (int i = kept.length - 1; i >= 0; i--) {
            int value = Ranking.value(kept[i]);
            long free = allowed & ~state.occupied();
            boolean wanted = Ranking.weight(kept[i]) > 0 || votes.leader(value) != RegisterState.HOME;
            if (state.registerOf(value) == RegisterState.HOME && free != 0 && wanted) {
                if (paysDespiteCalls(kept[i], calls)) {
                    assign(value, preferences.chooseUnclaimed(value, free));
                }
            }
        }
    }

    private boolean paysDespiteCalls(long entry, float calls) {
        int value = Ranking.value(entry);
        if (calls == 0) {
            return true;
        }
        if (!cursor.isLiveIn(value)) {
            return cursor.isUsedSoon(value) || Ranking.weight(entry) > liveness.callWeight(value);
        }
        return Ranking.weight(entry) > calls && calls < cursor.frequency() * CALLING_SHARE;
    }

    private void keepInPlace(int value, long allowed) {
        int register = votes.leader(value);
        boolean waiting = state.registerOf(value) == RegisterState.HOME && register != RegisterState.HOME;
        if (waiting && (allowed & ~state.occupied() & 1L << register) != 0) {
            assign(value, register);
        }
    }

    private void assign(int value, int register) {
        state.assign(value, register, votes.isClean(value));
        preferences.setFavorite(value, register);
    }

    private int overflow(int block, int bank) {
        if (overflows[block * banks.length] == UNKNOWN) {
            measurePressure(block);
        }
        return overflows[block * banks.length + bank];
    }

    /** Walks a block backward, counting the live values of each bank. */
    private void measurePressure(int index) {
        MachineFunction function = liveness.function;
        MachineBlock block = liveness.blocks[index];
        int[] live = new int[banks.length];
        IntList liveOut = liveness.liveOut(index);
        for (int i = 0; i < liveOut.size(); i++) {
            setLive(liveOut.get(i), index, true, live);
        }
        for (int edge = 0; edge < block.successors().size(); edge++) {
            for (int argument : block.arguments(edge)) {
                setLive(argument, index, !liveness.recipes.contains(argument), live);
            }
        }
        notePressure(index, live, -1);
        for (int i = block.code().size() - 1; i >= 0; i--) {
            int instruction = block.code().get(i);
            setOperandsLive(instruction, index, Operand.DEF, live);
            if (liveness.file.isCall(function.opcode(instruction))) {
                notePressure(index, live, calleeSaved);
            }
            setOperandsLive(instruction, index, Operand.USE, live);
            notePressure(index, live, -1);
        }
    }

    private void setOperandsLive(int instruction, int block, int role, int[] live) {
        MachineFunction function = liveness.function;
        for (int i = 0, count = function.operandCount(instruction); i < count; i++) {
            long operand = function.operand(instruction, i);
            if (Operand.isVirtual(operand) && Operand.has(operand, role)) {
                int value = Operand.index(operand);
                boolean fleeting = liveness.recipes.contains(value) && liveness.recipes.scope(value) == null;
                setLive(value, block, role == Operand.USE && !fleeting, live);
            }
        }
    }

    private void setLive(int value, int block, boolean isLive, int[] live) {
        if (isLive != (liveMarks[value] == block + 1)) {
            liveMarks[value] = isLive ? block + 1 : 0;
            int bank = 0;
            while (banks[bank] != liveness.bank(value)) {
                bank++;
            }
            live[bank] += isLive ? 1 : -1;
        }
    }

    private void notePressure(int block, int[] live, long available) {
        for (int bank = 0; bank < banks.length; bank++) {
            int at = block * banks.length + bank;
            overflows[at] = Math.max(overflows[at], live[bank] - Long.bitCount(banks[bank] & available));
        }
    }
}
