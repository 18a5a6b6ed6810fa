package dev.irmill.codegen.regalloc;

import static dev.irmill.codegen.regalloc.RegisterState.HOME;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.regalloc.RegisterState.Snapshot;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks the blocks once, and gives each operand a register. The moves that this takes go into a {@link MovePlan}. */
final class LinearScan {
    /** The operand kind that stands for a value's slot, until there are slots. */
    static final int SPILLED = 15;

    /** A value takes a preserved register from another only if it is worth this many times more. */
    private static final float DISPLACEMENT_FACTOR = 2;

    private final Liveness liveness;
    private final MachineFunction function;
    private final RegisterFile file;
    private final MovePlan plan;
    private final Cursor cursor;
    private final RegisterState state;
    private final Preferences preferences;
    private final long[] leaving = new long[Long.SIZE];
    private final IntList inputs = new IntList();
    private @Nullable MergeEntry merges;
    private @Nullable LoopEntry loops;
    private IntList sequence = new IntList();

    LinearScan(Liveness liveness, MovePlan plan) {
        this.liveness = liveness;
        this.plan = plan;
        function = liveness.function;
        file = liveness.file;
        cursor = new Cursor(liveness);
        state = new RegisterState(liveness.valueCount);
        preferences = new Preferences(liveness, cursor, state);
    }

    long usedRegisters() {
        return state.everUsed();
    }

    void run() {
        for (int index = 0; index < liveness.blocks.length; index++) {
            MachineBlock block = liveness.blocks[index];
            IntList code = block.code();
            sequence = new IntList(code.size() * 2 + block.parameters().length);
            cursor.enterBlock(index);
            enter(block, index);
            for (int i = 0; i < code.size(); i++) {
                cursor.advance();
                allocate(code.get(i));
            }
            plan.finishBlock(index, sequence, state.snapshot());
        }
    }

    // Entering a block

    private void enter(MachineBlock block, int index) {
        state.releaseAll(-1);
        List<MachineBlock> predecessors = block.predecessors();
        if (predecessors.isEmpty()) {
            return;
        }
        if (predecessors.size() == 1 && block.parameters().length == 0) {
            inherit(plan.exit(liveness.indexOf(predecessors.get(0))));
            return;
        }
        // The unwinder restores only what calls preserve. No move can be put on the edge of a computed jump.
        long allowed = block.isLandingPad() ? file.calleeSaved() : block.isAddressTaken() ? 0 : -1;
        int lastLatch = -1;
        for (int i = 0; i < predecessors.size(); i++) {
            lastLatch = Math.max(lastLatch, liveness.indexOf(predecessors.get(i)));
        }
        merges = merges != null ? merges : new MergeEntry(liveness, plan, cursor, state, preferences);
        if (lastLatch < index) {
            merges.choose(block, allowed);
            plan.setEntry(index, state.snapshot());
        } else {
            loops = loops != null ? loops : new LoopEntry(liveness, cursor, state, preferences, merges);
            loops.choose(block, lastLatch, allowed);
            Snapshot entry = state.snapshot();
            plan.setEntry(index, entry);
            cursor.enterLoop(lastLatch, entry);
        }
        for (int parameter : block.parameters()) {
            if (state.registerOf(parameter) != HOME) {
                noteDefinition(parameter, state.registerOf(parameter));
            }
        }
    }

    private void inherit(Snapshot exit) {
        long rest = exit.occupied();
        for (int value : exit.values()) {
            int register = Long.numberOfTrailingZeros(rest);
            rest &= rest - 1;
            if (cursor.isLiveIn(value)) {
                state.assign(value, register, exit.isClean(register));
            }
        }
    }

    private void noteDefinition(int value, int register) {
        preferences.noteDefinition(value, register);
        sequence.add(plan.definitionItem(value, register));
    }

    // One instruction

    private void allocate(int instruction) {
        int count = function.operandCount(instruction);
        long fixedUses = 0;
        long destroyed = file.clobbers(function.opcode(instruction));
        boolean defines = false;
        inputs.clear();
        for (int i = 0; i < count; i++) {
            long operand = function.operand(instruction, i);
            if (!Operand.isVirtual(operand)) {
                continue;
            }
            int fixed = Operand.fixedRegister(operand);
            if (Operand.has(operand, Operand.DEF)) {
                defines = true;
                destroyed |= fixed < 0 ? 0 : 1L << fixed;
            } else {
                inputs.add(Operand.index(operand));
                fixedUses |= fixed < 0 ? 0 : 1L << fixed;
            }
        }
        long reserved = fixedUses | destroyed;
        if (reserved != 0) {
            satisfyConstraints(instruction, fixedUses, destroyed);
            state.noteUsed(fixedUses);
        }
        long read = inputs.isEmpty() ? 0 : placeUses(instruction, count, reserved);
        for (int i = 0; i < inputs.size(); i++) {
            int value = inputs.get(i);
            if (state.registerOf(value) != HOME && !cursor.survives(value)) {
                state.release(state.registerOf(value));
            }
        }
        if (defines) {
            placeDefinitions(instruction, count, reserved, read);
        } else {
            sequence.add(instruction);
        }
    }

    /** Gives the inputs that are not fixed their registers, and returns those. */
    private long placeUses(int instruction, int count, long reserved) {
        commuteToFold(instruction, count);
        long read = 0;
        for (int i = 0; i < inputs.size(); i++) {
            int register = state.registerOf(inputs.get(i));
            read |= register == HOME ? 0 : 1L << register;
        }
        for (int i = 0; i < count; i++) {
            long operand = function.operand(instruction, i);
            if (!Operand.isVirtual(operand) || Operand.has(operand, Operand.DEF)) {
                continue;
            }
            int value = Operand.index(operand);
            int register = state.registerOf(value);
            if (register == HOME) {
                long allowed = liveness.bank(value) & ~(reserved | read);
                if (Operand.has(operand, Operand.FOLDABLE) && prefersFolding(value, allowed)) {
                    plan.noteRead(value);
                    function.setOperand(instruction, i, Operand.of(SPILLED, value, 0));
                    continue;
                }
                register = take(value, allowed, 0);
                plan.move(value, register, value, HOME);
                flushMoves();
                state.assign(value, register, true);
                read |= 1L << register;
            }
            function.setOperand(instruction, i, Operand.physical(register, Operand.USE));
        }
        return read;
    }

    /** Exchanges the inputs of a commutative instruction if only the one that cannot be read from memory is there. */
    private void commuteToFold(int instruction, int count) {
        if (count != 3) {
            return;
        }
        long result = function.operand(instruction, 0);
        long first = function.operand(instruction, 1);
        long second = function.operand(instruction, 2);
        if (Operand.isVirtual(result)
                && Operand.has(result, Operand.COMMUTES)
                && Operand.isVirtual(second)
                && Operand.has(second, Operand.FOLDABLE)
                && state.registerOf(Operand.index(first)) == HOME
                && state.registerOf(Operand.index(second)) != HOME
                && !cursor.survives(Operand.index(second))) {
            function.setOperand(instruction, 1, Operand.withIndex(first, Operand.index(second)));
            function.setOperand(instruction, 2, Operand.withIndex(second, Operand.index(first)));
        }
    }

    private boolean prefersFolding(int value, long allowed) {
        if (liveness.recipes.contains(value)) {
            return false;
        }
        return (allowed & ~state.occupied()) == 0 || !(cursor.isUsedSoon(value) || cursor.isExpectedByLoop(value));
    }

    private void placeDefinitions(int instruction, int count, long reserved, long read) {
        inputs.clear();
        long written = 0;
        for (int i = 0; i < count; i++) {
            long operand = function.operand(instruction, i);
            if (!Operand.isVirtual(operand)) {
                continue;
            }
            int value = Operand.index(operand);
            int register = Operand.fixedRegister(operand);
            if (register < 0) {
                long sources = sourcesOf(instruction, i, operand);
                boolean apart = Operand.has(operand, Operand.EARLY | Operand.TIED);
                long barred = reserved | written | (apart ? read & ~sources : 0);
                register = take(value, liveness.bank(value) & ~barred, sources);
            }
            state.assign(value, register, false);
            written |= 1L << register;
            inputs.add(value);
            function.setOperand(instruction, i, Operand.physical(register, Operand.DEF));
        }
        sequence.add(instruction);
        for (int i = 0; i < inputs.size(); i++) {
            int value = inputs.get(i);
            int register = state.registerOf(value);
            if (liveness.isUsed(value)) {
                noteDefinition(value, register);
            }
            if (!cursor.survives(value)) {
                state.release(register);
            }
        }
    }

    /** The registers of the inputs that a two-address result may overwrite. */
    private long sourcesOf(int instruction, int index, long result) {
        if (!Operand.has(result, Operand.TIED)) {
            return 0;
        }
        long sources = 1L << Operand.index(function.operand(instruction, index + 1));
        if (Operand.has(result, Operand.COMMUTES) && Operand.isPhysical(function.operand(instruction, index + 2))) {
            sources |= 1L << Operand.index(function.operand(instruction, index + 2));
        }
        return sources;
    }

    /** A free register for a value, made free if need be. */
    private int take(int value, long allowed, long sources) {
        long free = allowed & ~state.occupied();
        if (free != 0) {
            return preferences.choose(value, free, sources);
        }
        int victim = -1;
        float least = Float.POSITIVE_INFINITY;
        for (long rest = allowed; rest != 0; rest &= rest - 1) {
            int register = Long.numberOfTrailingZeros(rest);
            float cost = preferences.evictionCost(register);
            if (victim < 0 || cost < least) {
                victim = register;
                least = cost;
            }
        }
        sendHome(victim);
        flushMoves();
        return victim;
    }

    private void sendHome(int register) {
        if (!state.isClean(register)) {
            plan.lateStore(state.valueIn(register), register, cursor.frequency());
        }
        state.release(register);
    }

    private void flushMoves() {
        int group = plan.closeGroup();
        if (group != MovePlan.NO_GROUP) {
            sequence.add(MovePlan.groupItem(group));
        }
    }

    // Fixed registers and calls

    /**
     * In one group of moves, copies the fixed inputs into place and takes out of the way all that is still needed.
     * Afterwards no value has a register that the instruction destroys.
     */
    private void satisfyConstraints(int instruction, long fixedUses, long destroyed) {
        long staying = 0;
        long flexible = 0;
        for (int i = 0, count = function.operandCount(instruction); i < count; i++) {
            long operand = function.operand(instruction, i);
            if (!Operand.isVirtual(operand) || Operand.has(operand, Operand.DEF)) {
                continue;
            }
            int value = Operand.index(operand);
            int fixed = Operand.fixedRegister(operand);
            int register = state.registerOf(value);
            if (fixed < 0) {
                flexible |= register == HOME ? 0 : 1L << register;
                continue;
            }
            if (register == fixed) {
                staying |= 1L << register;
            } else {
                plan.move(value, fixed, value, register);
            }
            function.setOperand(instruction, i, Operand.physical(fixed, Operand.USE));
        }
        for (int i = 0; i < inputs.size(); i++) {
            int register = state.registerOf(inputs.get(i));
            if (register != HOME && (flexible & 1L << register) == 0 && !cursor.survives(inputs.get(i))) {
                state.release(register);
            }
        }
        long reserved = fixedUses | destroyed;
        clearOut(reserved & ~(staying & ~destroyed & ~flexible), reserved, flexible);
        flushMoves();
    }

    /** Empties some registers: the worthiest values go to others outside the reserved ones, and the rest go home. */
    private void clearOut(long registers, long reserved, long flexible) {
        int count = 0;
        for (long rest = state.occupied() & registers; rest != 0; rest &= rest - 1) {
            int register = Long.numberOfTrailingZeros(rest);
            boolean isInput = (flexible & 1L << register) != 0;
            leaving[count++] = Ranking.entry(isInput ? Float.MAX_VALUE : worth(register), register);
        }
        Arrays.sort(leaving, 0, count);
        long filled = 0;
        for (int i = count - 1; i >= 0; i--) {
            int register = Ranking.value(leaving[i]);
            int value = state.valueIn(register);
            int refuge = findRefuge(value, Ranking.weight(leaving[i]), reserved | flexible | filled);
            if (refuge == HOME) {
                sendHome(register);
                continue;
            }
            boolean clean = state.isClean(register);
            state.release(register);
            state.assign(value, refuge, clean);
            plan.move(value, refuge, value, register);
            filled |= 1L << refuge;
        }
    }

    /** How often memory would be touched, if this register's value lost it for good. */
    private float worth(int register) {
        int value = state.valueIn(register);
        float weight = preferences.weightAhead(value);
        return liveness.recipes.contains(value) ? weight / 4 : weight + preferences.storeCost(register);
    }

    private int findRefuge(int value, float worth, long barred) {
        long allowed = liveness.bank(value) & ~barred;
        if (allowed == 0 || worth < cursor.frequency() * 0.9f) {
            return HOME;
        }
        // A register that the function does not save yet costs a push and a pop, at worst on every entry.
        boolean rare = liveness.blocks[cursor.block()].isCold() || worth < Math.min(1, cursor.frequency() * 1.5f);
        long free = allowed & ~state.occupied() & (rare ? state.everUsed() | ~file.calleeSaved() : -1);
        if (free != 0) {
            int favorite = preferences.favorite(value);
            return favorite >= 0 && (free & 1L << favorite) != 0 ? favorite : preferences.chooseUnclaimed(value, free);
        }
        int victim = HOME;
        float least = worth / DISPLACEMENT_FACTOR;
        for (long rest = allowed & state.occupied(); rest != 0; rest &= rest - 1) {
            int register = Long.numberOfTrailingZeros(rest);
            float cost = worth(register) + cursor.frequency() / 2;
            if (cost < least && !cursor.isExpectedByLoop(state.valueIn(register))) {
                victim = register;
                least = cost;
            }
        }
        if (victim != HOME) {
            sendHome(victim);
        }
        return victim;
    }
}
