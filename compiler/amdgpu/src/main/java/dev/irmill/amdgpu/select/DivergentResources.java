package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.flow.Divergence;
import dev.irmill.amdgpu.flow.Waterfall;
import dev.irmill.amdgpu.flow.WaveFlow;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Job;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Puts a {@link Waterfall} around each access whose resource or sampler may differ between lanes. */
public final class DivergentResources {
    private DivergentResources() {}

    /** Runs on a regular function. Returns whether it has changed, and must be made regular again. */
    public static boolean separate(Function function, Job job) {
        List<Instruction> accesses = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                Function callee = at.calledFunction();
                if (callee != null && WordCall.isOne(callee.name()) && Resources.knows(WordCall.nameOf(at))) {
                    accesses.add(at);
                }
            }
        }
        if (accesses.isEmpty()) {
            return false;
        }
        Divergence divergence = new WaveFlow(function, job).divergence();
        Map<List<Instruction>, List<Integer>> loops = new LinkedHashMap<>();
        for (Instruction access : accesses) {
            WordCall call = new WordCall(access);
            List<Integer> varying = Resources.scalarOperands(call).stream()
                    .flatMapToInt(call::positionsOf)
                    .filter(index -> varies(access.operand(index), access, divergence))
                    .boxed()
                    .toList();
            List<Instruction> together = new ArrayList<>(List.of(access));
            for (int i = 0; i < divergence.users().count(access); i++) {
                together.add(divergence.users().user(access, i));
            }
            if (!varying.isEmpty()) {
                loops.put(together, varying);
            }
        }
        loops.forEach(Waterfall::around);
        return !loops.isEmpty();
    }

    private static boolean varies(Value word, Instruction user, Divergence divergence) {
        return word instanceof Instruction computed
                && (divergence.isDivergent(computed) || divergence.outlivesLoop(computed, user.block()));
    }
}
