package dev.irmill.amdgpu.isa;

/** The operand of {@code s_waitcnt}: how many vector loads, and how many LDS and scalar operations, may remain. */
public record WaitField(int vm, int lgkm) {
    private static final int MASK = 63;
    private static final int VM_SHIFT = 10;
    private static final int LGKM_SHIFT = 4;
    private static final int ANY_EXPORTS = 7;

    public static WaitField of(int bits) {
        return new WaitField(bits >> VM_SHIFT & MASK, bits >> LGKM_SHIFT & MASK);
    }

    public int bits() {
        return vm << VM_SHIFT | lgkm << LGKM_SHIFT | ANY_EXPORTS;
    }

    /** As the assembler spells it. */
    public String text() {
        return ((vm < MASK ? "vmcnt(" + vm + ") " : "") + (lgkm < MASK ? "lgkmcnt(" + lgkm + ")" : "")).strip();
    }
}
