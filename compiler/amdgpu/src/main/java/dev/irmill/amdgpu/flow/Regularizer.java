package dev.irmill.amdgpu.flow;

import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Job;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Gives a function the shape that {@link WaveFlow} needs: two-way branches only, one return, reducible loops, and for
 * each loop one preheader and one latch that do nothing but jump to the header.
 */
public final class Regularizer {
    private Regularizer() {}

    public static void run(Function function, Job job, Refusals refusals) {
        CfgEdits.removeUnreachable(function);
        for (Block block : function.blocks()) {
            Instruction end = block.terminator();
            switch (end.opcode()) {
                case SWITCH -> new SwitchTree(end).lower();
                case BR, COND_BR, RET, UNREACHABLE -> {}
                default -> {
                    refusals.add("'" + end.opcode().keyword() + "'", function, "");
                    CfgEdits.makeUnreachable(end);
                }
            }
        }
        for (Block block : function.blocks()) {
            if (block.terminator().opcode() == Opcode.COND_BR && block.successor(0) == block.successor(1)) {
                CfgEdits.keepOnlyEdge(block, 0);
            }
        }
        CfgEdits.removeUnreachable(function);
        unifyExits(function);
        while (Irreducible.mergeEntries(function)) {
            job.poll();
        }
        Loops loops = new Loops(new Dominators(function));
        for (Loop loop : loops.innerFirst()) {
            Set<Block> inside = new LinkedHashSet<>();
            Set<Block> outside = new LinkedHashSet<>();
            for (Block source : loop.header().predecessors()) {
                (loops.contains(loop, source) ? inside : outside).add(source);
            }
            funnel(loop.header(), inside);
            funnel(loop.header(), outside);
        }
        function.renumber();
    }

    /** {@code s_endpgm} ends all lanes, so those that return early wait for the others. */
    private static void unifyExits(Function function) {
        List<Block> exits = function.blocks();
        exits.removeIf(block -> block.successorCount() > 0);
        Block exit = function.addBlock("exit");
        exit.append(Instructions.retVoid(function.types()));
        for (Block block : exits) {
            block.terminator().erase();
            block.append(Instructions.br(function.types(), exit));
            while (block.first() == block.last() && block.predecessorCount() > 0 && canBypass(block, exit)) {
                block.predecessor(0).terminator().setSuccessor(block.predecessorSlot(0), exit);
            }
        }
        CfgEdits.removeUnreachable(function);
    }

    private static boolean canBypass(Block block, Block exit) {
        Block source = block.predecessor(0);
        return source.successor(0) != exit && source.successor(source.successorCount() - 1) != exit;
    }

    private static void funnel(Block header, Set<Block> sources) {
        if (sources.size() > 1 || sources.iterator().next().successorCount() > 1) {
            CfgEdits.gatherPredecessors(header, sources);
        }
    }
}
