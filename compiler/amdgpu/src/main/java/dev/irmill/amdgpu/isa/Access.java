package dev.irmill.amdgpu.isa;

import dev.irmill.codegen.mir.MachineFunction;
import org.jspecify.annotations.Nullable;

/**
 * The operands of a memory instruction, in their order. Those that it lacks are {@link Operands#NONE}.
 *
 * @param address one or two VGPRs; for a scalar load, an SGPR with a further offset
 * @param second the second data operand of an LDS instruction, a buffer's scalar offset, or an image's sampler
 * @param base the SGPRs that the address is relative to
 * @param offset in bytes; for an image, an {@link ImageShape}
 * @param cache {@link CacheBits}
 */
public record Access(long result, long address, long data, long second, long base, int offset, Space space, int cache) {

    private static final Space[] SPACES = Space.values();

    public static Access of(MachineFunction code, int instruction) {
        return new Access(
                code.operand(instruction, 0),
                code.operand(instruction, 1),
                code.operand(instruction, 2),
                code.operand(instruction, 3),
                code.operand(instruction, 4),
                Operands.value(code.operand(instruction, 5)),
                SPACES[Operands.value(code.operand(instruction, 6))],
                Operands.value(code.operand(instruction, 7)));
    }

    /** Whether a memory instruction must stay when its result is unused. */
    public static boolean hasSideEffect(MachineFunction code, int instruction) {
        return !Op.of(code, instruction).isLoad() || code.annotation(instruction) == null;
    }

    /** The plain load or store of so many bytes; null if the space has none. Short loads extend with zeros. */
    public static @Nullable Op transfer(Space space, boolean load, int bytes) {
        boolean lds = space == Space.LDS;
        if (space == Space.SCALAR) {
            return switch (bytes) {
                case 4 -> Op.S_LOAD_B32;
                case 8 -> Op.S_LOAD_B64;
                case 16 -> Op.S_LOAD_B128;
                case 32 -> Op.S_LOAD_B256;
                default -> null;
            };
        }
        return switch (bytes) {
            case 1 -> load ? (lds ? Op.DS_LOAD_U8 : Op.LOAD_U8) : (lds ? Op.DS_STORE_B8 : Op.STORE_B8);
            case 2 -> load ? (lds ? Op.DS_LOAD_U16 : Op.LOAD_U16) : (lds ? Op.DS_STORE_B16 : Op.STORE_B16);
            case 4 -> load ? (lds ? Op.DS_LOAD_B32 : Op.LOAD_B32) : (lds ? Op.DS_STORE_B32 : Op.STORE_B32);
            case 8 -> load ? (lds ? Op.DS_LOAD_B64 : Op.LOAD_B64) : (lds ? Op.DS_STORE_B64 : Op.STORE_B64);
            case 12 -> lds ? null : (load ? Op.LOAD_B96 : Op.STORE_B96);
            case 16 -> load ? (lds ? Op.DS_LOAD_B128 : Op.LOAD_B128) : (lds ? Op.DS_STORE_B128 : Op.STORE_B128);
            default -> null;
        };
    }

    public Access withResult(long register) {
        return new Access(Operands.written(register), address, data, second, base, offset, space, cache);
    }

    public Access withData(long stored, long more) {
        return new Access(result, address, stored, more, base, offset, space, cache);
    }

    public Access withCache(int bits) {
        return new Access(result, address, data, second, base, offset, space, bits);
    }

    public long[] operands() {
        return new long[] {
            result,
            address,
            data,
            second,
            base,
            Operands.word(offset),
            Operands.word(space.ordinal()),
            Operands.word(cache)
        };
    }

    public Access withBase(long scalars) {
        return new Access(result, address, data, second, scalars, offset, space, cache);
    }

    public Access withOffset(int field) {
        return new Access(result, address, data, second, base, field, space, cache);
    }
}
