package dev.irmill.opt.flow;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Block;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;

/** Decides whether a block's instructions are safe and cheap enough to run whether or not it is entered. */
final class Speculation {
    static final int TOO_COSTLY = 1_000;

    private static final int MAX_INSTRUCTIONS = 8;

    private Speculation() {}

    /** The cost of all that stands before a block's terminator, in simple machine instructions. */
    static int cost(Block block) {
        int cost = 0;
        int count = 0;
        for (Instruction at = block.first(); at != null && !at.isTerminator() && cost < TOO_COSTLY; at = at.next()) {
            cost += ++count > MAX_INSTRUCTIONS || !Effects.isSpeculatable(at) ? TOO_COSTLY : cost(at);
        }
        return cost;
    }

    private static int cost(Instruction instruction) {
        return switch (instruction.opcode()) {
            case TRUNC, BITCAST, PTRTOINT, INTTOPTR, FREEZE, EXTRACT_VALUE, INSERT_VALUE -> 0;
            case UDIV, SDIV, UREM, SREM, FDIV, FREM -> TOO_COSTLY;
            case CALL -> isCheap(instruction.intrinsic()) ? 2 : TOO_COSTLY;
            default -> instruction.type().scalarBits() > Long.SIZE ? 3 : 1;
        };
    }

    private static boolean isCheap(Intrinsic intrinsic) {
        return switch (intrinsic) {
            case SMAX, SMIN, UMAX, UMIN, ABS, BSWAP, FSHL, FSHR, FABS -> true;
            default -> false;
        };
    }

    /** Moves all that stands before a block's terminator to just before another instruction. */
    static void hoist(Block block, Instruction destination) {
        for (Instruction at : block) {
            if (!at.isTerminator()) {
                at.moveBefore(destination);
                at.setMetadata(Attachments.NONE);
            }
        }
    }
}
