package dev.irmill.amdgpu.emulator;

/** What the waves of one launch have executed. An instruction counts once for each wave. */
public final class Tally {
    private long instructions;
    private long padding;
    private long flat;
    private long scratch;

    void count(Wave wave, Statement statement) {
        String name = statement.mnemonic();
        if (name.equals("s_nop") || name.equals("s_delay_alu")) {
            padding++;
            return;
        }
        instructions++;
        flat += name.startsWith("flat_") ? 1 : 0;
        scratch += name.startsWith("scratch_") || MemoryUnit.isScratchBuffer(wave, statement) ? 1 : 0;
    }

    /** All but {@link #padding}. */
    public long instructions() {
        return instructions;
    }

    /** Idle slots and scheduling hints. */
    public long padding() {
        return padding;
    }

    public long flatAccesses() {
        return flat;
    }

    public long scratchAccesses() {
        return scratch;
    }
}
