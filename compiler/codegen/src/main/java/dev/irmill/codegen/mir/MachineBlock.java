package dev.irmill.codegen.mir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A basic block of machine instructions.
 *
 * <p>Control never falls out of a block: each successor is a {@link Operand#BLOCK} operand of one of its instructions,
 * and the encoder drops a jump to the next block. A call that may unwind names its landing pad so. Each successor and
 * predecessor is listed once, however many operands name it.
 */
public final class MachineBlock {
    private static final int[] NO_VALUES = {};
    private static final float[] NO_FREQUENCIES = {};
    private static final int SEARCHED_SUCCESSORS = 16;

    private final int id;
    private final List<MachineBlock> successors = new ArrayList<>(2);
    private final List<MachineBlock> predecessors = new ArrayList<>(2);
    private IntList code = new IntList();
    private int[] parameters = NO_VALUES;
    private int @Nullable [] @Nullable [] arguments;
    private float[] edgeFrequencies = NO_FREQUENCIES;
    private @Nullable Map<MachineBlock, Integer> edgeIndices;
    private float frequency = 1;
    private int loopDepth;
    private int alignment = 1;
    private boolean landingPad;
    private boolean addressTaken;
    private boolean cold;

    MachineBlock(int id) {
        this.id = id;
    }

    /** An index for side tables, below {@link MachineFunction#blockCount()}. */
    public int id() {
        return id;
    }

    /** The instructions in order: the block's own list, to read or change. */
    public IntList code() {
        return code;
    }

    public void setCode(IntList code) {
        this.code = code;
    }

    /** Callers must not change the list. */
    public List<MachineBlock> successors() {
        return successors;
    }

    /** Callers must not change the list. */
    public List<MachineBlock> predecessors() {
        return predecessors;
    }

    /** Records an edge to a block that is no successor yet. */
    public void addSuccessor(MachineBlock target) {
        successors.add(target);
        target.predecessors.add(this);
    }

    /** Records an edge with the virtual registers for its target's parameters, and how often it is taken. */
    public void addSuccessor(MachineBlock target, int[] values, float taken) {
        int edge = successors.size();
        addSuccessor(target);
        if (edge >= edgeFrequencies.length) {
            edgeFrequencies = Arrays.copyOf(edgeFrequencies, edge * 2 + 2);
        }
        edgeFrequencies[edge] = taken;
        if (values.length > 0) {
            if (arguments == null || edge >= arguments.length) {
                arguments = arguments == null ? new int[edge + 2][] : Arrays.copyOf(arguments, edge * 2);
            }
            arguments[edge] = values;
        }
    }

    /** The index of a successor. */
    public int edgeTo(MachineBlock target) {
        if (successors.size() <= SEARCHED_SUCCESSORS) {
            return successors.indexOf(target);
        }
        Integer known = edgeIndices == null ? null : edgeIndices.get(target);
        if (known != null && known < successors.size() && successors.get(known) == target) {
            return known;
        }
        edgeIndices = new HashMap<>();
        for (int edge = 0; edge < successors.size(); edge++) {
            edgeIndices.put(successors.get(edge), edge);
        }
        return edgeIndices.getOrDefault(target, -1);
    }

    /** How often an edge is taken. Once edges have been removed, this is only a bound from the blocks at its ends. */
    public float edgeFrequency(int edge) {
        float known = edge < edgeFrequencies.length ? edgeFrequencies[edge] : 0;
        return known > 0 ? known : Math.min(frequency, successors.get(edge).frequency);
    }

    public float frequencyTo(MachineBlock target) {
        return edgeFrequency(edgeTo(target));
    }

    public int[] argumentsFor(MachineBlock target) {
        return arguments(edgeTo(target));
    }

    void forgetEdges() {
        successors.clear();
        predecessors.clear();
        edgeFrequencies = NO_FREQUENCIES;
    }

    /** Forgets an edge. Not for code in SSA form. */
    public void removeSuccessor(MachineBlock target) {
        successors.remove(target);
        edgeFrequencies = NO_FREQUENCIES;
        target.predecessors.remove(this);
    }

    /** Forgets all edges that leave the block. */
    public void clearSuccessors() {
        for (MachineBlock target : successors) {
            target.predecessors.remove(this);
        }
        successors.clear();
        edgeFrequencies = NO_FREQUENCIES;
        arguments = null;
    }

    /** The virtual registers that the edges into this block define: SSA's phis. */
    public int[] parameters() {
        return parameters;
    }

    public void setParameters(int[] parameters) {
        this.parameters = parameters;
    }

    /** The virtual registers that one edge passes, by the successor's index. */
    public int[] arguments(int successor) {
        int[] values = arguments == null || successor >= arguments.length ? null : arguments[successor];
        return values == null ? NO_VALUES : values;
    }

    /** Drops parameters and arguments, once moves stand for them. */
    public void leaveSsa() {
        parameters = NO_VALUES;
        arguments = null;
    }

    /** How often the block is thought to run for each call of the function. */
    public float frequency() {
        return frequency;
    }

    public void setFrequency(float frequency) {
        this.frequency = frequency;
    }

    public int loopDepth() {
        return loopDepth;
    }

    public void setLoopDepth(int loopDepth) {
        this.loopDepth = loopDepth;
    }

    /** Of the block's first byte. */
    public int alignment() {
        return alignment;
    }

    public void setAlignment(int alignment) {
        this.alignment = alignment;
    }

    /** Whether the unwinder enters here. */
    public boolean isLandingPad() {
        return landingPad;
    }

    public void setLandingPad(boolean landingPad) {
        this.landingPad = landingPad;
    }

    /** Whether the program holds this block's address, so that it must stay and no edge into it can be moved. */
    public boolean isAddressTaken() {
        return addressTaken;
    }

    public void setAddressTaken(boolean addressTaken) {
        this.addressTaken = addressTaken;
    }

    /** Whether the block is thought to run hardly ever. */
    public boolean isCold() {
        return cold;
    }

    public void setCold(boolean cold) {
        this.cold = cold;
    }

    @Override
    public String toString() {
        return "b" + id;
    }
}
