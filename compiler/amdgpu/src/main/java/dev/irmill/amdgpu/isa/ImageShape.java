package dev.irmill.amdgpu.isa;

import java.util.List;

/**
 * What an image instruction is told beside its registers.
 *
 * @param channels a bit for each of red, green, blue and alpha that is transferred
 * @param dimension an index into {@link #DIMENSIONS}
 * @param unnormalized whether coordinates count texels
 * @param halves whether two channels share a register
 */
public record ImageShape(int channels, int dimension, boolean unnormalized, boolean halves) {
    /** As the intrinsics spell them, in the hardware's order. */
    public static final List<String> DIMENSIONS =
            List.of("1d", "2d", "3d", "cube", "1darray", "2darray", "2dmsaa", "2darraymsaa");

    private static final List<String> SPELLINGS =
            List.of("1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY");

    public static ImageShape of(int field) {
        return new ImageShape(field & 0xf, field >> 4 & 7, (field >> 7 & 1) != 0, field >> 8 != 0);
    }

    public int field() {
        return channels | dimension << 4 | (unnormalized ? 1 << 7 : 0) | (halves ? 1 << 8 : 0);
    }

    /** As the assembler spells it, around the cache bits. */
    public String text(String cache) {
        return " dmask:0x" + Integer.toHexString(channels) + " dim:SQ_RSRC_IMG_" + SPELLINGS.get(dimension)
                + (unnormalized ? " unorm" : "") + cache + (halves ? " d16" : "");
    }
}
