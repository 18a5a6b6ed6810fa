package dev.irmill.amdgpu.isa;

import java.util.List;

/** The bits by which an access says which caches may serve it. Each generation has its own. */
public final class CacheBits {
    /** On an atomic of any generation: it returns the old value. */
    public static final int RETURNS = 1;

    /** CDNA2 and RDNA3: a load goes past the first-level caches. */
    public static final int GLC = 1;

    /** RDNA3: goes past the last-level cache. */
    public static final int DLC = 2;

    /** CDNA2 and RDNA3: lets the second-level cache give the line up first. */
    public static final int SLC = 4;

    /** CDNA3: alone the scope of a work-group, and with {@link #SC1} that of the system. */
    public static final int SC0 = 1;

    /** CDNA3: alone the scope of the device. On an atomic, that of the system. */
    public static final int SC1 = 2;

    /** CDNA3: the line is not used again. */
    public static final int NT = 4;

    /** RDNA4: the hint that the line is not used again. A hint has three bits, below the two of the scope. */
    public static final int TH_NT = 1;

    public static final int SCOPE_SHIFT = 3;
    public static final int SCOPE_SE = 1 << SCOPE_SHIFT;
    public static final int SCOPE_DEV = 2 << SCOPE_SHIFT;
    public static final int SCOPE_SYS = 3 << SCOPE_SHIFT;

    private static final List<String> SCOPES = List.of("", " scope:SCOPE_SE", " scope:SCOPE_DEV", " scope:SCOPE_SYS");

    private CacheBits() {}

    /** As the assembler spells them, each after a space. */
    public static String text(int bits, Op op, Generation generation) {
        return switch (generation) {
            case CDNA2, RDNA3 -> word(bits, GLC, "glc") + word(bits, SLC, "slc") + word(bits, DLC, "dlc");
            case CDNA3 -> word(bits, SC0, "sc0") + word(bits, NT, "nt") + word(bits, SC1, "sc1");
            case RDNA4 -> word(bits, TH_NT, hintOf(op)) + SCOPES.get(bits >> SCOPE_SHIFT);
        };
    }

    private static String hintOf(Op op) {
        if (op.mnemonic().contains("atomic")) {
            return "th:TH_ATOMIC_RETURN";
        }
        return op.isLoad() ? "th:TH_LOAD_NT" : "th:TH_STORE_NT";
    }

    private static String word(int bits, int bit, String name) {
        return (bits & bit) != 0 ? " " + name : "";
    }
}
