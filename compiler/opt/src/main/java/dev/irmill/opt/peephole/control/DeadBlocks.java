package dev.irmill.opt.peephole.control;

import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Type;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import java.util.BitSet;

/**
 * Empties the blocks that never run, because nothing leads there or only branches on constants that go elsewhere. Their
 * uses then hold nothing alive, and phis see poison from them. Removing the blocks is simplifycfg's work.
 */
public final class DeadBlocks {
    private final Rewriter rewriter;
    private final Dominators dominators;
    private final BitSet dead = new BitSet();

    public DeadBlocks(Rewriter rewriter) {
        this.rewriter = rewriter;
        this.dominators = rewriter.dominators();
    }

    public void emptyUnreachable() {
        for (Block block = rewriter.function().firstBlock(); block != null; block = block.next()) {
            if (!dominators.isReachable(block)) {
                empty(block);
            }
        }
    }

    /** For each reachable block in reverse post-order. Returns whether the block is dead. */
    public boolean emptyIfDead(Block block) {
        if (dead.get(block.id()) || block.isEntry()) {
            return dead.get(block.id());
        }
        boolean live = false;
        boolean allLive = true;
        for (int i = 0; i < block.predecessorCount(); i++) {
            Block source = block.predecessor(i);
            if (dead.get(source.id()) || !mayTake(source.terminator(), block)) {
                allLive = false;
            } else if (!live) {
                live = !dominators.dominates(block, source);
            }
        }
        if (!live) {
            empty(block);
        } else if (!allLive) {
            poisonDeadInputs(block);
        }
        return !live;
    }

    private static boolean mayTake(Instruction terminator, Block target) {
        if (terminator.opcode() == Opcode.COND_BR && terminator.operand(0) instanceof ConstantInt condition) {
            return terminator.successor(condition.isZero() ? 1 : 0) == target;
        }
        return true;
    }

    private void poisonDeadInputs(Block block) {
        for (Instruction phi : block.phis()) {
            for (int i = 0; i < phi.operandCount(); i++) {
                Block source = phi.incomingBlock(i);
                boolean taken = !dead.get(source.id()) && mayTake(source.terminator(), block);
                if (!taken && !(phi.operand(i) instanceof Poison)) {
                    rewriter.setOperand(phi, i, phi.type().poison());
                    rewriter.fired(Rewrite.PHI_DEAD_EDGE);
                }
            }
        }
        rewriter.eraseReleased();
    }

    private void empty(Block block) {
        dead.set(block.id());
        for (Instruction instruction : block) {
            Opcode opcode = instruction.opcode();
            if (opcode.isTerminator()
                    || opcode.isExceptionPad()
                    || instruction.type().kind() == Type.Kind.TOKEN) {
                continue;
            }
            rewriter.fired(Rewrite.DEAD_BLOCK);
            if (instruction.isUnused()) {
                rewriter.erase(instruction);
            } else {
                rewriter.replace(instruction, instruction.type().poison());
            }
        }
        rewriter.eraseReleased();
    }
}
