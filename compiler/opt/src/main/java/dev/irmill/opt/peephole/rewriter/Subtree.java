package dev.irmill.opt.peephole.rewriter;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Value;

/** The instructions that a rewrite has looked through, and how many of them would go with the first. */
public final class Subtree {
    public static final int CAPACITY = 12;

    private final Instruction[] nodes = new Instruction[CAPACITY];
    private final int[] usesLeft = new int[CAPACITY];
    private int size;

    public void clear() {
        size = 0;
    }

    public int size() {
        return size;
    }

    public Instruction get(int index) {
        return nodes[index];
    }

    public int indexOf(Value value) {
        for (int i = 0; i < size; i++) {
            if (nodes[i] == value) {
                return i;
            }
        }
        return -1;
    }

    /** Returns false if there is no room. */
    public boolean add(Instruction node) {
        if (indexOf(node) >= 0) {
            return true;
        }
        if (size == CAPACITY) {
            return false;
        }
        nodes[size++] = node;
        return true;
    }

    /** The number of nodes that become unused when the root is replaced, the root included. */
    public int freed() {
        for (int i = 0; i < size; i++) {
            usesLeft[i] = nodes[i].useCount();
        }
        usesLeft[0] = 0;
        return free(nodes[0]);
    }

    private int free(Instruction node) {
        int count = 1;
        for (int i = 0; i < node.operandCount(); i++) {
            int index = indexOf(node.operand(i));
            if (index > 0 && --usesLeft[index] == 0) {
                count += free(nodes[index]);
            }
        }
        return count;
    }

    /** After {@link #freed()}: whether a node stays. */
    public boolean survives(int index) {
        return usesLeft[index] > 0;
    }
}
