package dev.irmill.pipeline.stage;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Type;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.io.Limits;
import dev.irmill.ir.upgrade.LayoutUpgrades;
import dev.irmill.opt.Level;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Target;

/**
 * Gives a stage its module. It may have been handed over as it was, decoded, or read from text; the stage's output must
 * be the same bytes in each case, so the optimizer and the back ends start by canonicalizing each function.
 */
public final class StageModules {
    /** The triple of a module that has none, if the target is AMDGPU. */
    public static final String AMDGPU_TRIPLE = "amdgcn-amd-amdhsa";

    private static final String X86_ALIGNMENTS = "e-m:e-i64:64-i128:128-f80:128-S128";

    /** The limits are on what users submit, not on what the optimizer makes of it. */
    private static final Limits OWN_OUTPUT = new Limits(Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE);

    private StageModules() {}

    /** Reads and verifies what a user submitted. */
    public static IrModule read(byte[] source, CompileOptions options, Limits limits, Job job) {
        IrModule module = IrReader.read(source, limits, job);
        if (options.target() == Target.AMDGPU && module.triple().isEmpty()) {
            module.setTriple(AMDGPU_TRIPLE);
            if (module.layout().text().isEmpty()) {
                module.setLayout(DataLayout.parse(LayoutUpgrades.implied(AMDGPU_TRIPLE)));
            }
        }
        return module;
    }

    /** The module as the front end left it. */
    public static IrModule verified(StageInput input, CompileOptions options, Limits limits, Job job) {
        IrModule handed = input.takeHandedOver(job);
        IrModule module = handed != null ? handed : read(input.bytes(), options, limits, job);
        if (options.passes() != null || options.level() != Level.O0) {
            assumeDefaultTarget(module);
        }
        module.numberUnnamedFunctions();
        return module;
    }

    /**
     * Gives x86-64's alignments to a module that names neither target nor layout. Passes turn field indices into byte
     * offsets, so they must lay out a struct as the back end will, and LLVM's default aligns {@code i64} to 4 bytes.
     */
    public static void assumeDefaultTarget(IrModule module) {
        if (module.triple().isEmpty() && module.layout().text().isEmpty()) {
            module.setLayout(DataLayout.parse(X86_ALIGNMENTS));
        }
    }

    /** Whether {@link #assumeDefaultTarget} would move a field or an element of any of a module's types. */
    public static boolean dependsOnDefaultTarget(IrModule module) {
        if (!module.triple().isEmpty() || !module.layout().text().isEmpty()) {
            return false;
        }
        DataLayout own = module.layout();
        DataLayout assumed = DataLayout.parse(X86_ALIGNMENTS);
        for (Type type : module.types().made()) {
            if (!type.isSized() || type.isScalable()) {
                continue;
            }
            boolean differs = own.allocSize(type) != assumed.allocSize(type);
            for (int field = 0; type instanceof StructType && field < type.elementCount(); field++) {
                differs |= own.offsetOf(type, field) != assumed.offsetOf(type, field);
            }
            if (differs) {
                return true;
            }
        }
        return false;
    }

    /** The module as the mid-end left it. */
    public static IrModule optimized(StageInput input, Job job) {
        IrModule handed = input.takeHandedOver(job);
        IrModule module = handed != null ? handed : IrReader.read(input.bytes(), OWN_OUTPUT, job);
        module.numberUnnamedFunctions();
        return module;
    }
}
