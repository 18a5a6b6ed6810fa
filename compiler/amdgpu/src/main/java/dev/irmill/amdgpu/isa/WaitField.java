package dev.irmill.amdgpu.isa;

/** The operand of {@code s_waitcnt}: how many vector accesses, and how many LDS and scalar ones, may remain. */
public record WaitField(int vm, int lgkm) {
    /** A count that waits for nothing. */
    public static final int ANY = 63;

    private static final int NIBBLE = 15;
    private static final int ANY_EXPORTS = 7;

    public static WaitField of(int bits, Generation generation) {
        if (!generation.isCdna()) {
            return new WaitField(bits >> 10 & ANY, bits >> 4 & ANY);
        }
        int lgkm = bits >> 8 & NIBBLE;
        return new WaitField((bits >> 14) << 4 | (bits & NIBBLE), lgkm == NIBBLE ? ANY : lgkm);
    }

    public int bits(Generation generation) {
        if (!generation.isCdna()) {
            return vm << 10 | lgkm << 4 | ANY_EXPORTS;
        }
        return (vm >> 4) << 14 | Math.min(lgkm, NIBBLE) << 8 | ANY_EXPORTS << 4 | (vm & NIBBLE);
    }

    /** As the assembler spells it. */
    public String text() {
        return ((vm < ANY ? "vmcnt(" + vm + ") " : "") + (lgkm < ANY ? "lgkmcnt(" + lgkm + ")" : "")).strip();
    }
}
