package dev.irmill.amdgpu.hazard;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Format;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;

/**
 * How many slots must pass between two instructions on CDNA, after the tables of manually inserted wait states in its
 * manuals. Any instruction fills a slot. Pairs that the back end cannot emit are left out.
 */
public final class WaitStates {
    private static final int SGPR_TO_MEMORY = 5;

    /** The longest product of matrices makes 16 passes, and its result takes up to four slots more to arrive. */
    private static final int LONG_PRODUCT = 20;

    private static final int SHORT_PRODUCT = 12;

    private final MachineFunction code;
    private final boolean cdna3;
    private int most = SGPR_TO_MEMORY;

    public WaitStates(WaveCode wave) {
        this.code = wave.code();
        this.cdna3 = wave.generation() == Generation.CDNA3;
        for (int instruction = 0; instruction < code.instructionCount(); instruction++) {
            most = Op.of(code, instruction).isMatrixProduct() ? LONG_PRODUCT : most;
        }
    }

    /** No pair of this code needs more. */
    public int most() {
        return most;
    }

    public int between(int first, int second) {
        Op earlier = Op.of(code, first);
        Op later = Op.of(code, second);
        if (later.leavesFunction() && (earlier.isVectorAlu() || earlier.isAccess())) {
            return earlier.isMatrixProduct() ? LONG_PRODUCT : SGPR_TO_MEMORY - 1; // for whatever comes behind the jump
        }
        if (earlier.isMatrixProduct()) {
            return afterMatrices(first, second);
        }
        if (earlier.isDotProduct() && touches(second, code.operand(first, 0))) {
            return 3; // dot products have a longer pipeline, from which nothing is forwarded
        }
        if (earlier.isVectorAlu()) {
            return afterVector(first, second);
        }
        if (earlier.isAccess()) {
            return later.isVectorAlu() ? afterAccess(first, second) : 0;
        }
        if (earlier == Op.S_SETREG_IMM32_B32 && later == earlier) {
            return 2; // a hardware register takes that long to change
        }
        // A message reads M0 before a scalar instruction has written it.
        return later == Op.S_SENDMSG && writes(first, Operands.M0) ? 1 : 0;
    }

    /**
     * The matrix unit runs beside the others, and nothing waits for it. This takes the longest delay of any use, for the
     * slowest processor. Only the next product of a chain may follow at once.
     */
    private int afterMatrices(int first, int second) {
        Op product = Op.of(code, first);
        long sum = code.operand(first, 0);
        boolean doubles = product == Op.V_MFMA_F64_16X16X4_F64;
        if (Op.of(code, second) == product && code.operand(second, 0) == sum) {
            return 0;
        }
        if (touches(second, sum) || writes(second, code.operand(first, 3))) {
            return doubles || product.mnemonic().contains("32x32") ? LONG_PRODUCT : SHORT_PRODUCT;
        }
        // A product of doubles keeps an access from waiting for the vector instruction before it.
        return doubles && Op.of(code, second).isAccess() ? 2 : 0;
    }

    private boolean touches(int instruction, long register) {
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long operand = code.operand(instruction, i);
            if (Operand.isPhysical(operand) && Operands.overlap(operand, register)) {
                return true;
            }
        }
        return false;
    }

    private int afterVector(int first, int second) {
        Op later = Op.of(code, second);
        int slots = 0;
        for (int i = 0; i < code.operandCount(second); i++) {
            long source = code.operand(second, i);
            if (Operand.isUse(source) && writes(first, source)) {
                slots = Math.max(
                        slots, Operands.isVgpr(source) ? forVgpr(Op.of(code, first), later) : forSgpr(later, i));
            }
        }
        return slots;
    }

    /** An SGPR that the vector unit writes arrives late, and only the scalar unit waits for it. */
    private int forSgpr(Op reader, int operand) {
        if (reader.isAccess()) {
            return reader.on(Generation.CDNA2).format() == Format.SMEM ? 0 : SGPR_TO_MEMORY;
        }
        return switch (reader) {
            case V_DIV_FMAS_F32, V_DIV_FMAS_F64 -> 4; // they read VCC at their start
            case V_READLANE_B32, V_WRITELANE_B32 -> operand == 2 ? 4 : cdna3 ? 2 : 0; // and these the lane's number
            default -> cdna3 && reader.isVectorAlu() ? 2 : 0;
        };
    }

    /** CDNA3 forwards no result to the read of a lane, and none from the transcendental unit to the main one. */
    private int forVgpr(Op writer, Op reader) {
        if (reader == Op.V_MOV_B32_DPP || reader.isMatrixProduct()) {
            return 2; // they read the register file, and take no forwarded result
        }
        boolean readsLane = reader == Op.V_READLANE_B32 || reader == Op.V_READFIRSTLANE_B32;
        boolean changesUnit = writer.isTranscendental() && reader.isVectorAlu() && !reader.isTranscendental();
        return cdna3 && (readsLane || changesUnit) ? 1 : 0;
    }

    /** A store of more than two words is still reading them when the next instruction writes. */
    private int afterAccess(int first, int second) {
        Access access = Access.of(code, first);
        boolean slow =
                access.space() != Space.LDS && access.data() != Operands.NONE && Operand.length(access.data()) > 2;
        if (slow && writes(second, access.data())) {
            return cdna3 ? 2 : 1;
        }
        return 0;
    }

    private boolean writes(int instruction, long register) {
        for (int i = 0; i < code.operandCount(instruction); i++) {
            long result = code.operand(instruction, i);
            if (Operand.isDef(result) && Operands.overlap(result, register)) {
                return true;
            }
        }
        return false;
    }
}
