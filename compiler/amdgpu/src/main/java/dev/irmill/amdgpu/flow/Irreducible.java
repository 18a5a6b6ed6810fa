package dev.irmill.amdgpu.flow;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.cfg.Dominators;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Objects;

/**
 * Makes a cycle with several entries a loop, without copying code. Every edge into an entry, from inside or outside,
 * goes to a new header instead, which branches on the number of the entry that was meant.
 */
final class Irreducible {
    private Irreducible() {}

    /** Merges the entries of one cycle. False if there is none left. */
    static boolean mergeEntries(Function function) {
        Dominators dominators = new Dominators(function);
        for (Block block : dominators.reversePostOrder()) {
            for (Block source : block.predecessors()) {
                boolean retreats = dominators.orderIndex(source) >= dominators.orderIndex(block);
                if (retreats && !dominators.dominates(block, source)) {
                    merge(entriesOfCycle(block, dominators));
                    return true;
                }
            }
        }
        return false;
    }

    /** The cycle is all that the block reaches and is reached from, short of its dominator. */
    private static List<Block> entriesOfCycle(Block member, Dominators dominators) {
        Block limit = Objects.requireNonNull(dominators.idom(member));
        BitSet cycle = reach(member, limit, true);
        cycle.and(reach(member, limit, false));
        List<Block> entries = new ArrayList<>();
        for (Block block : dominators.reversePostOrder()) {
            if (cycle.get(block.id()) && block.predecessors().stream().anyMatch(source -> !cycle.get(source.id()))) {
                entries.add(block);
            }
        }
        return entries;
    }

    private static BitSet reach(Block start, Block limit, boolean forward) {
        BitSet reached = new BitSet();
        Deque<Block> work = new ArrayDeque<>(List.of(start));
        reached.set(start.id());
        while (!work.isEmpty()) {
            Block block = work.pop();
            for (int i = 0; i < (forward ? block.successorCount() : block.predecessorCount()); i++) {
                Block next = forward ? block.successor(i) : block.predecessor(i);
                if (next != limit && !reached.get(next.id())) {
                    reached.set(next.id());
                    work.push(next);
                }
            }
        }
        return reached;
    }

    private static void merge(List<Block> entries) {
        Function function = entries.get(0).function();
        IntType numbers = function.types().i32();
        Block header = function.addBlock("entries");
        IrBuilder builder = IrBuilder.exact(function.module()).atEnd(header);
        Instruction meant = builder.phi(numbers);
        List<Block> edges = new ArrayList<>();
        for (int number = 0; number < entries.size(); number++) {
            Block entry = entries.get(number);
            while (entry.predecessorCount() > 0) {
                Block edge = CfgEdits.splitEdge(entry.predecessor(0), entry.predecessorSlot(0));
                edge.terminator().setSuccessor(0, header);
                meant.addIncoming(numbers.constant(number), edge);
                edges.add(edge);
            }
        }
        for (Block entry : entries) {
            for (Instruction phi : entry.phis()) {
                for (Block edge : edges) {
                    if (phi.incomingIndex(edge) < 0) {
                        phi.addIncoming(phi.type().poison(), edge);
                    }
                }
                phi.moveToEnd(header);
            }
        }
        Instruction dispatch = builder.insert(Instructions.switchOn(meant, entries.get(0)));
        for (int number = 1; number < entries.size(); number++) {
            dispatch.addCase(numbers.constant(number), entries.get(number));
        }
        new SwitchTree(dispatch).lower();
    }
}
