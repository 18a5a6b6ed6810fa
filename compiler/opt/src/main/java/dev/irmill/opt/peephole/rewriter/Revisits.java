package dev.irmill.opt.peephole.rewriter;

import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import java.util.Arrays;
import java.util.BitSet;

/** Tells which instructions have to be looked at again, by comparing when they were seen and when values changed. */
public final class Revisits {
    private static final int START = 1;
    /** When each instruction was last visited; 0 if it never was, or has changed since. */
    private int[] visited;

    /** When each value last changed in a way that its users care about. */
    private int[] touched;

    private final BitSet feedsVisitedPhi = new BitSet();
    private int clock = START;
    private boolean everything;
    private boolean due;

    Revisits(Function function) {
        visited = new int[function.valueCount() + function.valueCount() / 4 + 1];
        touched = new int[visited.length];
    }

    public void startSweep() {
        everything = false;
        due = false;
    }

    /** Whether another sweep may find something. */
    public boolean areDue() {
        return due;
    }

    /** Whether the instruction needs a visit, which is then taken to have happened. */
    public boolean begin(Instruction instruction) {
        int id = slot(instruction);
        boolean seen = visited[id] != 0;
        boolean needed;
        if (instruction.opcode() == Opcode.PHI) {
            noteInputs(instruction);
            needed = true;
        } else if (seen) {
            needed = everything || hasTouchedOperand(instruction, visited[id]);
        } else {
            needed = !isStillSettled(instruction);
        }
        if (!seen && !instruction.isSettled()) {
            touch(instruction);
        }
        if (needed || !seen) {
            visited[id] = ++clock;
        }
        return needed;
    }

    /** What an earlier run left alone is left alone again, unless an operand has changed or it has died. */
    private boolean isStillSettled(Instruction instruction) {
        if (!instruction.isSettled() || hasTouchedOperand(instruction, START)) {
            return false;
        }
        // Reading the operands has just shown whether one was replaced.
        return instruction.isSettled()
                && (!instruction.isUnused() || instruction.type().isVoid());
    }

    private void noteInputs(Instruction phi) {
        for (int i = 0; i < phi.operandCount(); i++) {
            if (phi.operand(i) instanceof Instruction input) {
                feedsVisitedPhi.set(input.id());
            }
        }
    }

    private boolean hasTouchedOperand(Instruction instruction, int since) {
        for (int i = 0; i < instruction.operandCount(); i++) {
            if (instruction.operand(i) instanceof Local local) {
                int id = slot(local);
                if (touched[id] >= since) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The instruction was changed in place, or is about to be replaced by another value. */
    void becomes(Instruction instruction, Value value) {
        int id = slot(instruction);
        visited[id] = 0;
        instruction.setSettled(false);
        if (feedsVisitedPhi.get(id)) {
            due = true;
            if (value instanceof Instruction successor) {
                feedsVisitedPhi.set(successor.id());
            }
        }
        if (value instanceof Local local) {
            touch(local);
        } else {
            // Users that a constant has reached cannot be told from others.
            everything = true;
        }
    }

    /** The users of a value that the sweep has passed deserve another look. */
    void lookAgainAtUsersOf(Instruction instruction) {
        touch(instruction);
        due |= visited[instruction.id()] != 0;
    }

    /** Something was made or changed that this sweep will not reach. */
    void requestSweep() {
        due = true;
    }

    private void touch(Local value) {
        int id = slot(value);
        touched[id] = clock;
    }

    private int slot(Local value) {
        if (value.id() >= visited.length) {
            visited = Arrays.copyOf(visited, 2 * value.id());
            touched = Arrays.copyOf(touched, visited.length);
        }
        return value.id();
    }
}
