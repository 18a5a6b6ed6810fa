package dev.irmill.pipeline.stage;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.io.Limits;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Target;

/**
 * Gives a stage its module. It may have been handed over as it was, decoded, or read from text; the stage's output must
 * be the same bytes in each case, so all trace of the module's past is removed first.
 */
public final class StageModules {
    private static final String AMDGPU_TRIPLE = "amdgcn-amd-amdhsa";
    private static final String AMDGPU_LAYOUT = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32"
            + "-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128"
            + "-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";

    /** The limits are on what users submit, not on what the optimizer makes of it. */
    private static final Limits OWN_OUTPUT = new Limits(Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE);

    private StageModules() {}

    /** Reads and verifies what a user submitted. */
    public static IrModule read(byte[] source, CompileOptions options, Limits limits, Job job) {
        IrModule module = IrReader.read(source, limits, job);
        if (options.target() == Target.AMDGPU && module.triple().isEmpty()) {
            module.setTriple(AMDGPU_TRIPLE);
            if (module.layout().text().isEmpty()) {
                module.setLayout(DataLayout.parse(AMDGPU_LAYOUT));
            }
        }
        return module;
    }

    /** The module as the front end left it. */
    public static IrModule verified(StageInput input, CompileOptions options, Limits limits, Job job) {
        IrModule module = input.takeHandedOver();
        return canonical(module != null ? module : read(input.bytes(), options, limits, job));
    }

    /** The module as the mid-end left it. */
    public static IrModule optimized(StageInput input, Job job) {
        IrModule module = input.takeHandedOver();
        return canonical(module != null ? module : IrReader.read(input.bytes(), OWN_OUTPUT, job));
    }

    private static IrModule canonical(IrModule module) {
        module.definitions().forEach(Function::canonicalize);
        return module;
    }
}
