package dev.irmill.codegen.mir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

    private final int id;
    private final List<MachineBlock> successors = new ArrayList<>(2);
    private final List<MachineBlock> predecessors = new ArrayList<>(2);
    private IntList code = new IntList();
    private int[] parameters = NO_VALUES;
    private int @Nullable [] @Nullable [] arguments;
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

    /** Records an edge to a block that is no successor yet, with the virtual registers for its parameters. */
    public void addSuccessor(MachineBlock target, int[] values) {
        addSuccessor(target);
        if (values.length == 0) {
            return;
        }
        if (arguments == null) {
            arguments = new int[successors.size() + 1][];
        } else if (arguments.length < successors.size()) {
            arguments = Arrays.copyOf(arguments, successors.size() * 2);
        }
        arguments[successors.size() - 1] = values;
    }

    /** Forgets an edge. Not for code in SSA form. */
    public void removeSuccessor(MachineBlock target) {
        successors.remove(target);
        target.predecessors.remove(this);
    }

    /** Forgets all edges that leave the block. */
    public void clearSuccessors() {
        for (MachineBlock target : successors) {
            target.predecessors.remove(this);
        }
        successors.clear();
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
