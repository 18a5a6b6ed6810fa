package dev.irmill.opt.ssa;

import dev.irmill.ir.Block;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;

/** Recognizes phis that merge nothing. */
public final class Phis {
    private Phis() {}

    /** Replaces a phi whose entries, apart from the phi itself, are all one value. Returns whether it did. */
    public static boolean removeIfTrivial(Instruction phi) {
        Value only = null;
        for (int i = 0; i < phi.operandCount(); i++) {
            Value entry = phi.operand(i);
            if (entry != phi && entry != only) {
                if (only != null) {
                    return false;
                }
                only = entry;
            }
        }
        phi.replaceWith(only == null ? phi.type().poison() : only);
        return true;
    }

    /** Removes a block's trivial phis. Returns whether there were any. */
    public static boolean removeTrivial(Block block) {
        boolean changed = false;
        for (Instruction phi = block.first(); phi != null && phi.opcode() == Opcode.PHI; phi = phi.next()) {
            changed |= removeIfTrivial(phi);
        }
        return changed;
    }

    /** What a value that is used in a block amounts to when control comes from this predecessor. */
    public static Value translate(Value value, Block block, Block predecessor) {
        return value instanceof Instruction phi && phi.opcode() == Opcode.PHI && phi.block() == block
                ? phi.incomingValue(predecessor)
                : value;
    }
}
