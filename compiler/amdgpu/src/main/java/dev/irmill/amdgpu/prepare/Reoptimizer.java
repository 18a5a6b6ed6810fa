package dev.irmill.amdgpu.prepare;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * Optimizes again what inlining and address spaces have uncovered. HIP reaches every local variable through a flat
 * pointer, so the optimizer's own run could not even take those out of memory.
 */
public final class Reoptimizer {
    /** Each round frees the pointers that were held in the slots of the round before. */
    private static final int MOST_ROUNDS = 4;

    private static final PassList PROMOTE = PassList.parse("adce,sroa,instcombine");
    private static final PassList CLEAN_UP = PassList.parse(
            "adce,instcombine,adce,sroa,instcombine,simplifycfg,gvn,instcombine,licm,dse,adce,simplifycfg");

    private Reoptimizer() {}

    /**
     * Works on all functions that still have a body.
     *
     * @param inlined whether they have changed since the optimizer saw them
     * @param registers how many VGPRs a function's small arrays may take
     */
    public static void run(IrModule module, int level, boolean inlined, ToIntFunction<Function> registers, Job job) {
        boolean changed = infer(module) || inlined;
        if (level == 0) {
            return;
        }
        for (int round = 0; changed && round < MOST_ROUNDS; round++) {
            Optimizer.run(module, PROMOTE, new PassLog(), job);
            if (!infer(module)) {
                break;
            }
        }
        if (changed) {
            Optimizer.run(module, forFunctions(level), new PassLog(), job);
        }
        changed = changed && infer(module);
        for (Function function : module.definitions()) {
            changed |= !function.has(Attr.OPTNONE) && SmallArrays.spread(function, registers.applyAsInt(function));
        }
        if (changed) {
            Optimizer.run(module, CLEAN_UP, new PassLog(), job);
        }
    }

    /** The passes of a level, less those for the whole module: it has lost bodies, and its symbols must stay. */
    private static PassList forFunctions(int level) {
        List<String> names = new ArrayList<>(PassList.level(level).names());
        names.removeIf(name -> PassList.parse(name).changesWholeModule() || name.equals("inline"));
        return PassList.parse(String.join(",", names));
    }

    private static boolean infer(IrModule module) {
        boolean changed = false;
        for (Function function : module.definitions()) {
            changed |= AddressSpaces.infer(function);
        }
        return changed;
    }
}
