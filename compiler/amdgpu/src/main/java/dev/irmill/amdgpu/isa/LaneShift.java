package dev.irmill.amdgpu.isa;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which lane each lane reads in a DPP instruction. A row has 16 lanes, and a bank is a quarter of each row.
 *
 * @param rows a bit for each row that is written
 * @param banks likewise
 * @param zeroFill whether a lane whose source is missing gets zero, and does not keep its value
 */
public record LaneShift(int control, int rows, int banks, boolean zeroFill) {
    private static final Map<Integer, String> ON_CDNA = Map.of(
            0x130,
            "wave_shl:1",
            0x134,
            "wave_rol:1",
            0x138,
            "wave_shr:1",
            0x13c,
            "wave_ror:1",
            0x142,
            "row_bcast:15",
            0x143,
            "row_bcast:31");

    /** From the upper three bytes of the instruction's second word. */
    public static LaneShift of(int field) {
        return new LaneShift(field & 0x1ff, field >> 20 & 0xf, field >> 16 & 0xf, (field >> 11 & 1) != 0);
    }

    public int field() {
        return control | (zeroFill ? 1 << 11 : 0) | banks << 16 | rows << 20;
    }

    /** The assembler's name for the control; null if the generation has no such one. */
    public @Nullable String pattern(Generation generation) {
        int count = control & 0xf;
        if (control >>> Byte.SIZE == 0) {
            return "quad_perm:[%s,%s,%s,%s]".formatted(control & 3, control >> 2 & 3, control >> 4 & 3, control >> 6);
        }
        String others = generation.isCdna() ? ON_CDNA.get(control) : null;
        return switch (control >> 4) {
            case 0x10 -> count > 0 ? "row_shl:" + count : null;
            case 0x11 -> count > 0 ? "row_shr:" + count : null;
            case 0x12 -> count > 0 ? "row_ror:" + count : null;
            case 0x14 -> count == 0 ? "row_mirror" : count == 1 ? "row_half_mirror" : others;
            case 0x15 -> (generation.isCdna() ? "row_newbcast:" : "row_share:") + count;
            case 0x16 -> generation.isCdna() ? null : "row_xmask:" + count;
            default -> others;
        };
    }

    public String text(Generation generation) {
        return pattern(generation) + " row_mask:" + rows + " bank_mask:" + banks + (zeroFill ? " bound_ctrl:1" : "");
    }
}
