package dev.irmill.amdgpu.prepare;

import dev.irmill.amdgpu.flow.ModeSwitches;
import dev.irmill.amdgpu.isa.FloatMode;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Type;

/** {@code bfloat} is computed in {@code float}, but treats subnormal numbers as halves and doubles do. */
public final class BrainFloats {
    private BrainFloats() {}

    /** Runs before the legalizer, which hides the type. */
    public static void keepTheirMode(Function kernel, FloatMode initial) {
        ModeSwitches.encloseAll(kernel, initial.denormals(), (instruction, around) -> {
            int theirs = around >> FloatMode.FORMAT_BITS;
            return computesWithOne(instruction) ? theirs << FloatMode.FORMAT_BITS | theirs : around;
        });
    }

    private static boolean computesWithOne(Instruction instruction) {
        return switch (instruction.opcode()) {
            case FADD, FSUB, FMUL, FDIV, FCMP, FPEXT, CALL ->
                isBrainFloat(instruction.operand(0).type());
            case FPTRUNC, ATOMIC_RMW -> isBrainFloat(instruction.type());
            default -> false;
        };
    }

    private static boolean isBrainFloat(Type type) {
        return type.scalar() instanceof FloatType real && real.format() == FloatFormat.BFLOAT;
    }
}
