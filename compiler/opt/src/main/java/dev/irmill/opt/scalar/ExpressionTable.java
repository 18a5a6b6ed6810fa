package dev.irmill.opt.scalar;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.StableHash;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import org.jspecify.annotations.Nullable;

/**
 * The expressions seen so far in a walk down the dominator tree. An entry that does not dominate the present block will
 * never dominate a later one, so it is simply overwritten, and nothing has to be undone on the way back up.
 */
final class ExpressionTable {
    private final Dominators dominators;
    private @Nullable Instruction[] entries;
    private int[] hashes;
    private int size;

    ExpressionTable(Dominators dominators) {
        this.dominators = dominators;
        this.entries =
                new Instruction[Integer.highestOneBit(dominators.function().instructionCount() + 8) * 2];
        this.hashes = new int[entries.length];
    }

    /** An equal instruction that dominates this one, or else this one, which is then entered. */
    Instruction findOrAdd(Instruction instruction) {
        int hash = hash(instruction);
        int slot = hash & (entries.length - 1);
        for (Instruction entry = entries[slot]; entry != null; entry = entries[slot]) {
            if (hashes[slot] == hash && !entry.isErased() && isEqual(entry, instruction)) {
                if (dominators.dominates(entry.block(), instruction.block())) {
                    return entry;
                }
                entries[slot] = instruction;
                return instruction;
            }
            slot = (slot + 1) & (entries.length - 1);
        }
        entries[slot] = instruction;
        hashes[slot] = hash;
        if (++size * 4 > entries.length * 3) {
            grow();
        }
        return instruction;
    }

    private void grow() {
        @Nullable Instruction[] oldEntries = entries;
        int[] oldHashes = hashes;
        entries = new Instruction[oldEntries.length * 2];
        hashes = new int[entries.length];
        for (int i = 0; i < oldEntries.length; i++) {
            int slot = oldHashes[i] & (entries.length - 1);
            while (oldEntries[i] != null && entries[slot] != null) {
                slot = (slot + 1) & (entries.length - 1);
            }
            if (oldEntries[i] != null) {
                entries[slot] = oldEntries[i];
                hashes[slot] = oldHashes[i];
            }
        }
    }

    private static int hash(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        boolean anyOrder = opcode.isCommutative() || opcode.isCompare() || opcode == Opcode.PHI;
        long hash = opcode == Opcode.PHI ? -instruction.block().id() : opcode.ordinal();
        for (int i = 0; i < instruction.operandCount(); i++) {
            Value operand = instruction.operand(i);
            long word = operand instanceof Local local ? local.id() : 0;
            word = operand instanceof Constant constant ? StableHash.of(constant) : word;
            hash = anyOrder ? hash + StableHash.mix(0, word) : StableHash.mix(hash << 20 ^ hash, word);
        }
        return (int) (StableHash.mix(hash, 0) >>> 24);
    }

    private static boolean isEqual(Instruction first, Instruction second) {
        if (first.opcode() != second.opcode()) {
            return false;
        }
        boolean swappable = first.opcode().isCommutative() || first.opcode().isCompare();
        if (swappable && first.operand(0) == second.operand(1) && first.operand(1) == second.operand(0)) {
            return !first.opcode().isCompare()
                    || first.predicate() == second.predicate().swapped();
        }
        if (!first.isSameOperation(second) || (first.opcode() == Opcode.PHI && first.block() != second.block())) {
            return false;
        }
        for (int i = 0; i < first.operandCount(); i++) {
            boolean samePlace = first.opcode() != Opcode.PHI || first.incomingBlock(i) == second.incomingBlock(i);
            if (first.operand(i) != (samePlace ? second.operand(i) : second.incomingValue(first.incomingBlock(i)))) {
                return false;
            }
        }
        return true;
    }
}
