package dev.irmill.amdgpu.prepare;

import dev.irmill.amdgpu.select.Atomics;
import dev.irmill.amdgpu.select.IntrinsicCalls;
import dev.irmill.codegen.legalize.Legality;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.VectorType;

/** What selection takes. A lane computes on scalars only, and there is no library to call. */
public final class GpuLegality implements Legality {
    @Override
    public boolean selects(Instruction candidate) {
        return switch (candidate.opcode()) {
            case CALL -> IntrinsicCalls.handles(candidate);
            case ATOMIC_RMW -> Atomics.handles(candidate);
            case UITOFP, FPTOUI, SELECT -> !candidate.type().isVector();
            default -> false;
        };
    }

    @Override
    public boolean isRegister(VectorType type) {
        return false;
    }

    @Override
    public boolean hasRuntimeLibrary() {
        return false;
    }

    @Override
    public boolean isLegal(FloatFormat format) {
        return format == FloatFormat.HALF || format == FloatFormat.FLOAT || format == FloatFormat.DOUBLE;
    }
}
