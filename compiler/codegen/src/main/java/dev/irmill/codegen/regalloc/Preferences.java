package dev.irmill.codegen.regalloc;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.Arrays;

/** Which register a value wants, and how much it minds losing one. Nothing here bears on correctness. */
final class Preferences {
    private static final int NONE = -1;
    private static final int LONGEST_CHAIN = 8;
    private static final int CONSTRAINTS_AHEAD = 6;
    private static final int CONSTRAINT_FIELDS = 3;

    /** The share of its definitions after which a value must meet a call, to want a register that calls preserve. */
    private static final float CALL_SHARE = 0.2f;

    /** The same for a register that the function does not save yet, and would have to. */
    private static final float CALL_SHARE_FOR_NEW = 0.7f;

    /** How many instructions away a use in another block is taken to be, past this block's end. */
    private static final int OTHER_BLOCK_DISTANCE = 16;

    private final Liveness liveness;
    private final Cursor cursor;
    private final RegisterState state;
    private final long calleeSaved;

    /** The parameter or two-address result that takes each value over, and so wants the same register. */
    private final int[] heirs;

    private final byte[] favorites;
    private final byte[] fixedUses;

    /** For each instruction with fixed registers that is no call: its position, and their set in two halves. */
    private final IntList constraints = new IntList();

    private int nextConstraint;

    Preferences(Liveness liveness, Cursor cursor, RegisterState state) {
        this.liveness = liveness;
        this.cursor = cursor;
        this.state = state;
        calleeSaved = liveness.file.calleeSaved();
        heirs = new int[liveness.valueCount];
        favorites = new byte[liveness.valueCount];
        fixedUses = new byte[liveness.valueCount];
        Arrays.fill(heirs, NONE);
        Arrays.fill(favorites, (byte) NONE);
        Arrays.fill(fixedUses, (byte) NONE);
        float[] heirFrequencies = new float[liveness.valueCount];
        for (int index = 0; index < liveness.blocks.length; index++) {
            IntList code = liveness.blocks[index].code();
            for (int i = 0; i < code.size(); i++) {
                noteInstruction(code.get(i), liveness.entry(index) + 1 + i);
            }
            noteEdges(liveness.blocks[index], heirFrequencies);
        }
    }

    private void noteInstruction(int instruction, int position) {
        MachineFunction function = liveness.function;
        int opcode = function.opcode(instruction);
        long taken = liveness.file.clobbers(opcode);
        for (int i = 0, count = function.operandCount(instruction); i < count; i++) {
            long operand = function.operand(instruction, i);
            if (!Operand.isVirtual(operand)) {
                continue;
            }
            int value = Operand.index(operand);
            int fixed = Operand.fixedRegister(operand);
            if (fixed != NONE) {
                taken |= 1L << fixed;
                if (Operand.has(operand, Operand.USE) && fixedUses[value] == NONE) {
                    fixedUses[value] = (byte) fixed;
                }
            } else if (Operand.has(operand, Operand.TIED)) {
                int source = Operand.index(function.operand(instruction, i + 1));
                if (heirs[source] == NONE && liveness.end(source) == position) {
                    heirs[source] = value;
                }
            }
        }
        if (taken != 0 && !liveness.file.isCall(opcode)) {
            constraints.add(position);
            constraints.add((int) taken);
            constraints.add((int) (taken >>> Integer.SIZE));
        }
    }

    private void noteEdges(MachineBlock block, float[] heirFrequencies) {
        for (int edge = 0; edge < block.successors().size(); edge++) {
            MachineBlock target = block.successors().get(edge);
            int[] arguments = block.arguments(edge);
            float frequency = Math.min(block.frequency(), target.frequency());
            for (int i = 0; i < arguments.length; i++) {
                int value = arguments[i];
                int parameter = target.parameters()[i];
                boolean handedOver = !liveness.isLiveIn(value, liveness.indexOf(target));
                if (value != parameter && frequency > heirFrequencies[value] && handedOver) {
                    heirs[value] = parameter;
                    heirFrequencies[value] = frequency;
                }
            }
        }
    }

    void setFavorite(int value, int register) {
        favorites[value] = (byte) register;
    }

    /** The register that the value, or the first of its heirs that has one, was given or promised; or -1. */
    int favorite(int value) {
        int at = value;
        for (int step = 0; step < LONGEST_CHAIN && at != NONE; step++) {
            if (favorites[at] != NONE) {
                return favorites[at];
            }
            at = heirs[at];
        }
        return NONE;
    }

    /** Notes a new value's register, and promises it to the heirs that have none, so that other inputs agree. */
    void noteDefinition(int value, int register) {
        if (favorite(value) == NONE) {
            int at = heirs[value];
            for (int step = 0; step < 2 && at != NONE; step++) {
                favorites[at] = (byte) register;
                at = heirs[at];
            }
        }
        favorites[value] = (byte) register;
    }

    /**
     * The best of some free registers for a value.
     *
     * @param sources those that save a copy, since they hold the instruction's input
     */
    int choose(int value, long free, long sources) {
        float calls = 0;
        int fixed = NONE;
        int at = value;
        for (int step = 0; step < LONGEST_CHAIN && at != NONE; step++) {
            calls = Math.max(calls, liveness.callWeight(at));
            fixed = fixed == NONE ? fixedUses[at] : fixed;
            at = heirs[at];
        }
        int favorite = favorite(value);
        boolean favoriteIsFree = favorite != NONE && (free & 1L << favorite) != 0;
        long choices = free;
        if (calls > cursor.frequency() * CALL_SHARE) {
            boolean worthSaving = calls > cursor.frequency() * CALL_SHARE_FOR_NEW && !isCold();
            choices = narrow(choices, calleeSaved & (worthSaving ? -1 : state.everUsed()));
        }
        if (favoriteIsFree && ((choices & 1L << favorite) != 0 || isHeldAtHeader(favorite))) {
            return favorite;
        }
        if (fixed != NONE && (choices & 1L << fixed) != 0 && (calls == 0 || (choices & sources) == 0)) {
            return fixed;
        }
        return chooseUnclaimed(value, narrow(choices, sources));
    }

    private boolean isCold() {
        return liveness.blocks[cursor.block()].isCold();
    }

    private boolean isHeldAtHeader(int register) {
        Cursor.Region loop = cursor.loop();
        return loop != null && (loop.header().occupied() & 1L << register) != 0;
    }

    /** The one of these registers that others are least likely to want while the value lives. */
    int chooseUnclaimed(int value, long free) {
        long choices = narrow(free, ~calleeSaved | state.everUsed());
        if ((choices & (choices - 1)) != 0) {
            Cursor.Region loop = cursor.loop();
            choices = narrow(choices, loop == null ? -1 : ~loop.header().occupied());
            choices = narrow(choices, ~constrainedUpTo(liveness.end(value)));
            choices = narrow(choices, ~calleeSaved);
        }
        return Long.numberOfTrailingZeros(choices);
    }

    private long constrainedUpTo(int end) {
        while (nextConstraint < constraints.size() && constraints.get(nextConstraint) <= cursor.position()) {
            nextConstraint += CONSTRAINT_FIELDS;
        }
        long taken = 0;
        int limit = Math.min(constraints.size(), nextConstraint + CONSTRAINT_FIELDS * CONSTRAINTS_AHEAD);
        for (int i = nextConstraint; i < limit && constraints.get(i) <= end; i += CONSTRAINT_FIELDS) {
            taken |= Integer.toUnsignedLong(constraints.get(i + 1)) | (long) constraints.get(i + 2) << Integer.SIZE;
        }
        return taken;
    }

    /** The choices that are also wanted, or all of them if none is. */
    static long narrow(long choices, long wanted) {
        return (choices & wanted) != 0 ? choices & wanted : choices;
    }

    /**
     * How often the value is still to be read: in this turn and later ones of the loop, or else in all that follows.
     */
    float weightAhead(int value) {
        Cursor.Region loop = cursor.loop();
        if (loop == null || liveness.defPosition(value) >= liveness.entry(loop.first())) {
            return liveness.useWeight(value, cursor.position(), Liveness.NEVER);
        }
        float inLoop = liveness.useWeight(value, liveness.entry(loop.first()), liveness.exit(loop.last()));
        return inLoop + (cursor.isExpectedByLoop(value) ? cursor.frequency() : 0);
    }

    /** How often a store would run, if this register were given up now. */
    float storeCost(int register) {
        int value = state.valueIn(register);
        return state.isClean(register) ? 0 : Math.min(cursor.frequency(), liveness.defFrequency(value));
    }

    /** The cost of the store and reload that emptying a register takes, for each instruction that it stays free. */
    float evictionCost(int register) {
        int value = state.valueIn(register);
        int use = cursor.nextUse(value);
        int call = liveness.nextCall(cursor.position());
        float reload = cursor.frequency();
        int distance = use - cursor.position();
        if (use > cursor.exit()) {
            float weight = weightAhead(value);
            reload *= (weight + Float.MIN_NORMAL) / (weight + reload);
            distance = cursor.exit() - cursor.position() + OTHER_BLOCK_DISTANCE;
        }
        float cost = (liveness.recipes.contains(value) ? reload / 2 : reload + storeCost(register)) / (distance + 1);
        boolean lostAnyway = call < Math.min(use, cursor.exit()) && (calleeSaved & 1L << register) == 0;
        return lostAnyway ? cost / 2 : cost;
    }
}
