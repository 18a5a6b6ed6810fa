package dev.irmill.amdgpu.isa;

import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Function;
import dev.irmill.ir.fp.DenormalMode;

/**
 * The floating-point fields of a wave's mode register. Rounding is always to the nearest.
 *
 * @param denormals two bits for floats, and above them two for halves and doubles. In each pair the low bit keeps
 *     subnormal operands and the high bit keeps subnormal results; otherwise they become zeros of their sign
 * @param ieee whether arithmetic quiets a signaling NaN, and {@code v_min} and {@code v_max} pass one on
 * @param dx10Clamp whether the clamp modifier turns a NaN into zero
 */
public record FloatMode(int denormals, boolean ieee, boolean dx10Clamp) {
    public static final int KEEP_ALL = 0b1111;
    public static final int FORMAT_BITS = 2;
    public static final int SINGLE = 0b11;

    private static final int OPERANDS = 1;
    private static final int RESULTS = 2;

    /** The mode in which a kernel starts. RDNA4 has no IEEE mode: its minimum and maximum ignore any NaN. */
    public static FloatMode of(Function kernel, Generation generation) {
        AttributeSet attributes = kernel.attributes().function();
        return new FloatMode(
                denormalsOf(kernel, KEEP_ALL),
                generation != Generation.RDNA4 && !"false".equals(attributes.string("amdgpu-ieee")),
                !"false".equals(attributes.string("amdgpu-dx10-clamp")));
    }

    /** The {@link #denormals} that a function asks for. What it calls {@code dynamic} stays as its caller has it. */
    public static int denormalsOf(Function function, int inherited) {
        int single = pair(DenormalMode.of(function, function.types().f32()), inherited);
        int others = pair(DenormalMode.of(function, function.types().f64()), inherited >> FORMAT_BITS);
        return others << FORMAT_BITS | single;
    }

    private static int pair(DenormalMode mode, int inherited) {
        return bit(mode.input(), OPERANDS, inherited) | bit(mode.output(), RESULTS, inherited);
    }

    /** The hardware cannot drop a sign. A result need not be flushed, and the mode is refused for operands. */
    private static int bit(DenormalMode.Flush flush, int keeps, int inherited) {
        return switch (flush) {
            case NEVER, POSITIVE_ZERO -> keeps;
            case PRESERVE_SIGN -> 0;
            case DYNAMIC -> inherited & keeps;
        };
    }
}
