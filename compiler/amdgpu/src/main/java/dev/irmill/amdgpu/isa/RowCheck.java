package dev.irmill.amdgpu.isa;

import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Holds an allocated instruction to the signature in its row of {@link Op}. */
public final class RowCheck {
    private static final String VECTOR_RESULTS = "vwhx";

    private RowCheck() {}

    /** What is wrong with the instruction; null if nothing is. */
    public static @Nullable String faultOf(WaveCode wave, int instruction) {
        MachineFunction code = wave.code();
        Op op = Op.of(code, instruction);
        if (op == Op.COPY || op == Op.DEFINE) {
            return "it should not have outlived allocation";
        }
        if (!wave.processor().has(op)) {
            return wave.processor() + " lacks it";
        }
        if (op.bytes() > 0) {
            return null; // a memory access, whose operands are those of Access
        }
        int results = op.results().length();
        if (code.operandCount(instruction) < results + op.sources().length()) {
            return "it lacks an operand";
        }
        for (int i = 0; i < results; i++) {
            if (!fitsResult(wave, code.operand(instruction, i), op.results().charAt(i))) {
                return "result " + i + " is no '" + op.results().charAt(i) + "'";
            }
        }
        long[] sources = new long[op.sources().length()];
        Arrays.setAll(sources, i -> code.operand(instruction, results + i));
        if (!op.isVectorAlu() && Arrays.stream(sources).anyMatch(RowCheck::isVgpr)) {
            return "the scalar unit cannot read a VGPR";
        }
        return wave.excessSource(op, sources) < 0 ? null : "it has too many scalar sources or literals";
    }

    private static boolean fitsResult(WaveCode wave, long operand, char type) {
        if (Operand.isPhysical(operand) && Operand.index(operand) == Operand.index(Operands.NULL)) {
            return !wave.generation().isCdna();
        }
        return Operand.isDef(operand)
                && isVgpr(operand) == (VECTOR_RESULTS.indexOf(type) >= 0)
                && (type == 'x' || Operand.length(operand) == wave.wordsOf(type));
    }

    private static boolean isVgpr(long operand) {
        return Operand.isPhysical(operand) && Operands.isVgpr(operand);
    }
}
