package dev.irmill.codegen.object;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How the linker fills in a field of x86-64 code or data. */
public enum Relocation {
    NONE(0, 0),
    ABS64(1, 8),
    PC32(2, 4),
    GOT32(3, 4),
    PLT32(4, 4),
    GOTPCREL(9, 4),
    ABS32(10, 4),
    ABS32S(11, 4),
    ABS16(12, 2),
    PC16(13, 2),
    ABS8(14, 1),
    PC8(15, 1),
    DTPOFF64(17, 8),
    TPOFF64(18, 8),
    TLSGD(19, 4),
    TLSLD(20, 4),
    DTPOFF32(21, 4),
    GOTTPOFF(22, 4),
    TPOFF32(23, 4),
    PC64(24, 8),
    GOTOFF64(25, 8),
    GOTPC32(26, 4),
    GOT64(27, 8),
    GOTPCREL64(28, 8),
    GOTPC64(29, 8),
    GOTPLT64(30, 8),
    PLTOFF64(31, 8),
    SIZE32(32, 4),
    SIZE64(33, 8),
    GOTPC32_TLSDESC(34, 4),
    TLSDESC_CALL(35, 0),
    /** As {@link #GOTPCREL}, in an instruction that the linker may rewrite. */
    GOTPCRELX(41, 4),
    /** As {@link #GOTPCRELX}, in an instruction with a REX prefix. */
    REX_GOTPCRELX(42, 4);

    private final int number;
    private final int size;

    Relocation(int number, int size) {
        this.number = number;
        this.size = size;
    }

    int number() {
        return number;
    }

    public int size() {
        return size;
    }

    /** The relocation that the ABI or the GNU assembler calls so; null if there is none. */
    public static @Nullable Relocation named(String name) {
        String own = name.replaceFirst("^(R_X86_64|BFD_RELOC)_", "");
        return Arrays.stream(values())
                .filter(kind ->
                        !own.equals(name) && kind.name().replace("ABS", "").equals(own))
                .findFirst()
                .orElse(null);
    }

    boolean isThreadLocal() {
        return (number >= DTPOFF64.number && number <= TPOFF32.number)
                || this == GOTPC32_TLSDESC
                || this == TLSDESC_CALL;
    }

    /** Whether the field holds the distance to the target itself. */
    boolean isRelative() {
        return this == PC32 || this == PLT32 || this == PC64 || this == PC16 || this == PC8;
    }

    /** Whether only the target's address matters, so that a section and an offset can stand for its symbol. */
    boolean isAddressOnly() {
        return isRelative() || this == ABS64 || this == ABS32 || this == ABS32S || this == ABS16 || this == ABS8;
    }

    /** The relocation for a data field of 1, 2, 4 or 8 bytes. */
    public static Relocation forData(int size, boolean relative) {
        return switch (size) {
            case 1 -> relative ? PC8 : ABS8;
            case 2 -> relative ? PC16 : ABS16;
            case 4 -> relative ? PC32 : ABS32;
            default -> relative ? PC64 : ABS64;
        };
    }
}
