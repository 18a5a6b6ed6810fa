package dev.irmill.amdgpu.isa;

import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.Function;
import dev.irmill.ir.schema.ConventionNames;

/** Tells the functions that a runtime launches from those that only code calls. */
public final class Kernels {
    private static final int SPIR_KERNEL = ConventionNames.number("spir_kernel");

    private Kernels() {}

    public static boolean isKernel(Function function) {
        return function.callingConvention() == CallingConventions.AMDGPU_KERNEL
                || function.callingConvention() == SPIR_KERNEL;
    }
}
