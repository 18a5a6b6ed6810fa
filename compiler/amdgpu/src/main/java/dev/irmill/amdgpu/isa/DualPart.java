package dev.irmill.amdgpu.isa;

import dev.irmill.codegen.mir.MachineFunction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The instructions that can be one half of {@link Op#V_DUAL}. That has both results, two sources for each half, and the
 * ordinals of the two parts. What a half reads without naming it follows as further operands.
 */
public enum DualPart {
    /** A multiply-add whose addend is in the register of its result. */
    FMAC_F32(Op.V_FMA_F32, 0),
    MUL_F32(Op.V_MUL_F32, 3),
    ADD_F32(Op.V_ADD_F32, 4),
    SUB_F32(Op.V_SUB_F32, 5),
    MOV_B32(Op.V_MOV_B32, 8),
    CNDMASK_B32(Op.V_CNDMASK_B32, 9),
    MAX_F32(Op.V_MAX_F32, 10),
    MIN_F32(Op.V_MIN_F32, 11),
    ADD_NC_U32(Op.V_ADD_NC_U32, 16),
    LSHLREV_B32(Op.V_LSHLREV_B32, 17),
    AND_B32(Op.V_AND_B32, 18);

    private static final List<DualPart> ALL = List.of(values());
    private static final int FIRST_PART_OPERAND = 6;

    private final Op op;
    private final int number;

    DualPart(Op op, int number) {
        this.op = op;
        this.number = number;
    }

    public static @Nullable DualPart standingFor(Op op) {
        for (DualPart part : ALL) {
            if (part.op == op) {
                return part;
            }
        }
        return null;
    }

    /** The first or the second half of an instruction. */
    public static DualPart of(MachineFunction code, int instruction, int half) {
        return ALL.get(Operands.value(code.operand(instruction, FIRST_PART_OPERAND + half)));
    }

    public int number() {
        return number;
    }

    /** The field of the first half has four bits. */
    public boolean canBeFirst() {
        return number < 16;
    }

    public String mnemonic(Generation generation) {
        return this == FMAC_F32
                ? "v_dual_fmac_f32"
                : op.on(generation).mnemonic().replaceFirst("v_", "v_dual_");
    }
}
