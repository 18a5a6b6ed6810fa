package dev.irmill.ir.cfg;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** Changes to the control-flow graph that keep the phis right. */
public final class CfgEdits {
    private CfgEdits() {}

    /** Drops one edge's entry from each phi of its target. The edge itself is the caller's to remove. */
    public static void dropPhiEntries(Block source, Block target) {
        for (Instruction phi = target.first(); phi != null && phi.opcode() == Opcode.PHI; phi = phi.next()) {
            phi.removeIncoming(phi.incomingIndex(source));
        }
    }

    /** Gives each phi of the target an entry for a new edge, with the value that it has from another predecessor. */
    public static void copyPhiEntries(Block target, Block existing, Block added) {
        for (Instruction phi = target.first(); phi != null && phi.opcode() == Opcode.PHI; phi = phi.next()) {
            phi.addIncoming(phi.incomingValue(existing), added);
        }
    }

    /** After a terminator has moved from one block to another, tells the phis of its successors. */
    public static void renamePredecessor(Block former, Block current) {
        Instruction terminator = current.terminator();
        for (int slot = 0; slot < terminator.successorCount(); slot++) {
            renamePhiEntries(terminator.successor(slot), former, current);
        }
    }

    /** Renames one edge's entry in each phi. An edge that the former block did not have has none. */
    private static void renamePhiEntries(Block target, Block former, Block current) {
        for (Instruction phi = target.first(); phi != null && phi.opcode() == Opcode.PHI; phi = phi.next()) {
            int index = phi.incomingIndex(former);
            if (index >= 0) {
                phi.setIncomingBlock(index, current);
            }
        }
    }

    /** Moves an instruction and all after it into a new block, and branches there. Returns the new block. */
    public static Block splitBefore(Instruction instruction) {
        Block head = instruction.block();
        Block tail = new Block(null);
        tail.placeAfter(head);
        Instruction moving = instruction;
        while (moving != null) {
            Instruction following = moving.next();
            moving.moveToEnd(tail);
            moving = following;
        }
        renamePredecessor(head, tail);
        head.append(Instructions.br(head.function().types(), tail)).setLocation(instruction.location());
        return tail;
    }

    /** Whether a block can be put on this edge: not on one that an address or unwinding takes. */
    public static boolean canSplitEdge(Block source, int slot) {
        Opcode opcode = source.terminator().opcode();
        return opcode != Opcode.INDIRECT_BR
                && opcode != Opcode.CALL_BR
                && !source.successor(slot).isExceptionPad();
    }

    /** Puts a new block on one edge, and returns it. */
    public static Block splitEdge(Block source, int slot) {
        Block target = source.successor(slot);
        Block middle = new Block(null);
        middle.placeBefore(target);
        middle.append(Instructions.br(source.function().types(), target));
        source.terminator().setSuccessor(slot, middle);
        renamePhiEntries(target, source, middle);
        return middle;
    }

    /** Leads all edges from these predecessors through one new block, and returns it. They must be splittable. */
    public static Block gatherPredecessors(Block target, Set<Block> sources) {
        Block gathering = new Block(null);
        gathering.placeBefore(target);
        for (Instruction phi : target.phis()) {
            Instruction gathered = Instructions.phi(phi.type());
            boolean allSame = true;
            for (int i = phi.operandCount() - 1; i >= 0; i--) {
                if (sources.contains(phi.incomingBlock(i))) {
                    gathered.addIncoming(phi.operand(i), phi.incomingBlock(i));
                    allSame &= phi.operand(i) == gathered.operand(0);
                    phi.removeIncoming(i);
                }
            }
            phi.addIncoming(allSame ? gathered.operand(0) : gathering.append(gathered), gathering);
        }
        for (int edge = target.predecessorCount() - 1; edge >= 0; edge--) {
            Block source = target.predecessor(edge);
            if (sources.contains(source)) {
                source.terminator().setSuccessor(target.predecessorSlot(edge), gathering);
            }
        }
        gathering.append(Instructions.br(target.function().types(), target));
        return gathering;
    }

    /** Replaces a block's terminator by a branch along one of its edges. */
    public static void keepOnlyEdge(Block block, int keptSlot) {
        Instruction terminator = block.terminator();
        Instruction branch = Instructions.br(block.function().types(), terminator.successor(keptSlot));
        for (int slot = 0; slot < terminator.successorCount(); slot++) {
            if (slot != keptSlot) {
                dropPhiEntries(block, terminator.successor(slot));
            }
        }
        branch.setLocation(terminator.location());
        terminator.erase();
        block.append(branch);
    }

    /** Replaces an instruction and the rest of its block by {@code unreachable}. */
    public static void makeUnreachable(Instruction from) {
        Block block = from.block();
        for (int slot = 0; slot < block.successorCount(); slot++) {
            dropPhiEntries(block, block.successor(slot));
        }
        for (Instruction dead = from; dead != null; dead = dead.next()) {
            dead.replaceWith(dead.type().poison());
        }
        block.append(Instructions.unreachable(block.function().types()));
    }

    /** Erases the blocks that cannot be reached; one whose address is taken is emptied instead. True if any was. */
    public static boolean removeUnreachable(Function function) {
        boolean[] reached = reachable(function);
        List<Block> dead = new ArrayList<>();
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            boolean emptied = block.isAddressTaken() && block.first() == block.last() && block.successorCount() == 0;
            if (!reached[block.id()] && !emptied) {
                dead.add(block);
            }
        }
        boolean[] cleaned = new boolean[dead.isEmpty() ? 0 : reached.length];
        for (Block block : dead) {
            for (int slot = 0; slot < block.successorCount(); slot++) {
                Block target = block.successor(slot);
                if (reached[target.id()] && !cleaned[target.id()]) {
                    cleaned[target.id()] = true;
                    dropUnreachedEntries(target, reached);
                }
            }
        }
        for (Block block : dead) {
            for (Instruction instruction : block) {
                instruction.replaceWith(instruction.type().poison());
            }
            if (block.isAddressTaken()) {
                block.append(Instructions.unreachable(function.types()));
            } else {
                block.erase();
            }
        }
        return !dead.isEmpty();
    }

    private static void dropUnreachedEntries(Block target, boolean[] reached) {
        for (Instruction phi = target.first(); phi != null && phi.opcode() == Opcode.PHI; phi = phi.next()) {
            for (int i = phi.operandCount() - 1; i >= 0; i--) {
                if (!reached[phi.incomingBlock(i).id()]) {
                    phi.removeIncoming(i);
                }
            }
        }
    }

    private static boolean[] reachable(Function function) {
        boolean[] reached = new boolean[function.blockCount()];
        Deque<Block> work = new ArrayDeque<>();
        work.push(function.entry());
        reached[function.entry().id()] = true;
        while (!work.isEmpty()) {
            Instruction terminator = work.pop().terminator();
            for (int slot = 0; slot < terminator.successorCount(); slot++) {
                Block successor = terminator.successor(slot);
                if (!reached[successor.id()]) {
                    reached[successor.id()] = true;
                    work.push(successor);
                }
            }
        }
        return reached;
    }
}
