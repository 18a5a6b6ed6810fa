package dev.irmill.codegen.regalloc;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Where each value is defined, used and live.
 *
 * <p>Blocks are known here by their index in the function's order. Each has a position for its entry, where parameters
 * are defined, one for each instruction, and one for its exit, where arguments are used.
 *
 * <p>Liveness is found for one value at a time, by walking back from its uses to its definition. That is quadratic when
 * very many values live across very many blocks, so past a budget the remaining values are <em>homebound</em>: they
 * are stored at once, in slots of their own, and hold registers only within a block.
 */
final class Liveness {
    static final int NEVER = Integer.MAX_VALUE;

    private static final int BASE_BUDGET = 1_000_000;
    private static final int BUDGET_PER_POSITION = 64;
    private static final IntList NOTHING = new IntList();

    final MachineFunction function;
    final RegisterFile file;
    final Recipes recipes;
    final MachineBlock[] blocks;
    final int valueCount;

    private final int[] indexById;
    private final int[] blockStarts;
    private final int[] defPositions;
    private final int[] defBlocks;
    private final int[] useStarts;
    private final IntList[] liveIn;
    private final IntList[] liveOut;
    private final int[] ends;
    private final float[] callWeights;
    private final BitSet homebound = new BitSet();

    /** The frequencies of all calls up to each position, summed. */
    private final double[] callSums;

    /** The position of the first call after each position, in any block. */
    private final int[] nextCalls;

    private int[] usePositions = {};
    private int[] useBlocks = {};

    /** The frequencies of a value's uses up to each one, summed. */
    private float[] useSums = {};

    Liveness(MachineFunction function, RegisterFile file, Recipes recipes) {
        this.function = function;
        this.file = file;
        this.recipes = recipes;
        blocks = function.blocks().toArray(new MachineBlock[0]);
        valueCount = function.registerCount();
        indexById = new int[function.blockCount()];
        blockStarts = new int[blocks.length + 1];
        for (int index = 0; index < blocks.length; index++) {
            indexById[blocks[index].id()] = index;
            blockStarts[index + 1] = blockStarts[index] + blocks[index].code().size() + 2;
        }
        defPositions = new int[valueCount];
        defBlocks = new int[valueCount];
        useStarts = new int[valueCount + 1];
        ends = new int[valueCount];
        callWeights = new float[valueCount];
        callSums = new double[blockStarts[blocks.length]];
        nextCalls = new int[callSums.length];
        liveIn = new IntList[blocks.length];
        liveOut = new IntList[blocks.length];
        Arrays.fill(liveIn, NOTHING);
        Arrays.fill(liveOut, NOTHING);
        sortUses(findDefinitionsAndUses());
        findLiveBlocks();
    }

    /** Returns each use as a value and a position. */
    private IntList findDefinitionsAndUses() {
        IntList uses = new IntList(callSums.length * 3);
        double calls = 0;
        int lastCall = 0;
        for (int index = 0; index < blocks.length; index++) {
            MachineBlock block = blocks[index];
            int position = blockStarts[index];
            for (int parameter : block.parameters()) {
                define(parameter, index, position);
            }
            callSums[position++] = calls;
            IntList code = block.code();
            for (int i = 0; i < code.size(); i++, position++) {
                int instruction = code.get(i);
                noteOperands(instruction, index, position, uses);
                if (file.isCall(function.opcode(instruction))) {
                    calls += block.frequency();
                    Arrays.fill(nextCalls, lastCall, position, position);
                    lastCall = position;
                }
                callSums[position] = calls;
            }
            callSums[position] = calls;
            for (int edge = 0; edge < block.successors().size(); edge++) {
                for (int argument : block.arguments(edge)) {
                    if (!recipes.contains(argument)) {
                        noteUse(argument, position, uses);
                    }
                }
            }
        }
        Arrays.fill(nextCalls, lastCall, nextCalls.length, NEVER);
        return uses;
    }

    private void noteOperands(int instruction, int block, int position, IntList uses) {
        for (int i = 0, count = function.operandCount(instruction); i < count; i++) {
            long operand = function.operand(instruction, i);
            if (!Operand.isVirtual(operand)) {
                continue;
            }
            if (Operand.has(operand, Operand.DEF)) {
                define(Operand.index(operand), block, position);
            } else {
                noteUse(Operand.index(operand), position, uses);
            }
        }
    }

    private void define(int value, int block, int position) {
        defBlocks[value] = block;
        defPositions[value] = position;
    }

    private void noteUse(int value, int position, IntList uses) {
        uses.add(value);
        uses.add(position);
        useStarts[value + 1]++;
    }

    private void sortUses(IntList uses) {
        for (int value = 0; value < valueCount; value++) {
            useStarts[value + 1] += useStarts[value];
        }
        usePositions = new int[uses.size() / 2];
        useBlocks = new int[usePositions.length];
        useSums = new float[usePositions.length];
        float[] weights = new float[valueCount];
        int[] next = Arrays.copyOf(useStarts, valueCount);
        int block = 0;
        for (int i = 0; i < uses.size(); i += 2) {
            int value = uses.get(i);
            int position = uses.get(i + 1);
            while (position >= blockStarts[block + 1]) {
                block++;
            }
            int use = next[value]++;
            usePositions[use] = position;
            useBlocks[use] = block;
            useSums[use] = position == exit(block) ? 0 : blocks[block].frequency();
            weights[value] += useSums[use];
        }
        weighArguments(weights);
        for (int value = 0; value < valueCount; value++) {
            for (int use = useStarts[value] + 1; use < useStarts[value + 1]; use++) {
                useSums[use] += useSums[use - 1];
            }
        }
    }

    /**
     * Being passed to a parameter counts as a use only so far as that parameter is used in turn. Otherwise a variable
     * that merely passes through a loop's phis would seem as hot as the loop.
     */
    private void weighArguments(float[] weights) {
        for (int index = blocks.length - 1; index >= 0; index--) {
            MachineBlock block = blocks[index];
            for (int edge = 0; edge < block.successors().size(); edge++) {
                int[] arguments = block.arguments(edge);
                MachineBlock target = block.successors().get(edge);
                for (int i = 0; i < arguments.length; i++) {
                    if (!recipes.contains(arguments[i])) {
                        float share = Math.min(1, weights[target.parameters()[i]] / target.frequency());
                        float weight = block.edgeFrequency(edge) * share;
                        useSums[usesUpTo(arguments[i], exit(index)) - 1] += weight;
                        weights[arguments[i]] += weight;
                    }
                }
            }
        }
    }

    private void findLiveBlocks() {
        long budget = BASE_BUDGET + (long) BUDGET_PER_POSITION * callSums.length;
        IntList work = new IntList();
        for (int value = 0; value < valueCount; value++) {
            int first = useStarts[value];
            int last = useStarts[value + 1] - 1;
            if (last < first) {
                continue;
            }
            ends[value] = usePositions[last];
            if (recipes.contains(value)) {
                MachineBlock scope = recipes.scope(value);
                if (scope == null) {
                    define(value, useBlocks[first], usePositions[first]);
                    continue;
                }
                define(value, indexOf(scope), exit(indexOf(scope)));
            }
            if (useBlocks[first] == defBlocks[value] && useBlocks[last] == defBlocks[value]) {
                callWeights[value] = callsBetween(defPositions[value], usePositions[last]);
            } else if (budget > 0) {
                budget -= walkBack(value, work);
            } else {
                homebound.set(value);
            }
        }
    }

    /** Marks the blocks that a value lives in, and returns the steps that it took. */
    private int walkBack(int value, IntList work) {
        int home = defBlocks[value];
        int steps = 0;
        for (int use = useStarts[value]; use < useStarts[value + 1]; use++) {
            if (useBlocks[use] != home && mark(liveIn, useBlocks[use], value)) {
                work.add(useBlocks[use]);
            }
        }
        while (!work.isEmpty()) {
            List<MachineBlock> predecessors = blocks[work.removeLast()].predecessors();
            steps += predecessors.size();
            for (int i = 0; i < predecessors.size(); i++) {
                int block = indexOf(predecessors.get(i));
                if (!mark(liveOut, block, value)) {
                    continue;
                }
                ends[value] = Math.max(ends[value], exit(block));
                callWeights[value] += callsBetween(startIn(value, block), exit(block));
                if (block != home && mark(liveIn, block, value)) {
                    work.add(block);
                }
            }
        }
        for (int use = useStarts[value]; use < useStarts[value + 1]; use++) {
            int block = useBlocks[use];
            boolean lastInBlock = use + 1 == useStarts[value + 1] || useBlocks[use + 1] != block;
            if (lastInBlock && (liveOut[block].isEmpty() || liveOut[block].last() != value)) {
                callWeights[value] += callsBetween(startIn(value, block), usePositions[use]);
            }
        }
        return steps;
    }

    private static boolean mark(IntList[] sets, int block, int value) {
        if (sets[block].isEmpty()) {
            sets[block] = new IntList(8);
        } else if (sets[block].last() == value) {
            return false;
        }
        sets[block].add(value);
        return true;
    }

    /** Where a value's life in a block begins. */
    int startIn(int value, int block) {
        return defBlocks[value] == block ? defPositions[value] : blockStarts[block];
    }

    int indexOf(MachineBlock block) {
        return indexById[block.id()];
    }

    int entry(int block) {
        return blockStarts[block];
    }

    int exit(int block) {
        return blockStarts[block + 1] - 1;
    }

    /** The values that live on entry, parameters aside, in ascending order. */
    IntList liveIn(int block) {
        return liveIn[block];
    }

    /** The values that some successor's {@link #liveIn} has. */
    IntList liveOut(int block) {
        return liveOut[block];
    }

    boolean isLiveIn(int value, int block) {
        IntList values = liveIn[block];
        int low = 0;
        int high = values.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (values.get(middle) < value) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < values.size() && values.get(low) == value;
    }

    boolean isHomebound(int value) {
        return homebound.get(value);
    }

    int defPosition(int value) {
        return defPositions[value];
    }

    float defFrequency(int value) {
        return blocks[defBlocks[value]].frequency();
    }

    /** The last position at which a value lives. */
    int end(int value) {
        return ends[value];
    }

    /** The registers that a value may be given. */
    long bank(int value) {
        return file.allocatable(function.registerClass(value));
    }

    /** How often a call runs while the value lives. */
    float callWeight(int value) {
        return callWeights[value];
    }

    /** How often the calls strictly between two positions run. */
    float callsBetween(int from, int to) {
        return to > from ? (float) (callSums[to - 1] - callSums[from]) : 0;
    }

    int nextCall(int position) {
        return nextCalls[position];
    }

    boolean isUsed(int value) {
        return useStarts[value + 1] > useStarts[value];
    }

    /** A value's uses are numbered from this up to the next value's first, in order of position. */
    int firstUse(int value) {
        return useStarts[value];
    }

    int usePosition(int use) {
        return usePositions[use];
    }

    int useBlock(int use) {
        return useBlocks[use];
    }

    /** How often a value is used after one position and up to another. */
    float useWeight(int value, int after, int upTo) {
        return weightUpTo(value, upTo) - weightUpTo(value, after);
    }

    private float weightUpTo(int value, int position) {
        int end = usesUpTo(value, position);
        return end == useStarts[value] ? 0 : useSums[end - 1];
    }

    /** The number of the value's first use after a position. */
    private int usesUpTo(int value, int position) {
        int low = useStarts[value];
        int high = useStarts[value + 1];
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (usePositions[middle] <= position) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
