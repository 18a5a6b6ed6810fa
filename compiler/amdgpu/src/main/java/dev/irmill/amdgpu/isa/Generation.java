package dev.irmill.amdgpu.isa;

/** The families of processors, in the order of the columns of {@link Op}. Those of one share encodings and rules. */
public enum Generation {
    /** gfx90a. */
    CDNA2(64, 102, 8, 4, 131_056),
    /** gfx942 and gfx950. */
    CDNA3(64, 102, 8, 4, 131_056),
    /** gfx11. */
    RDNA3(32, 106, 16, 2, 262_136),
    /** gfx12. */
    RDNA4(32, 106, 16, 2, 2_097_144);

    private final int waveSize;
    private final int scalarRegisters;
    private final int wavesPerSimd;
    private final int simds;
    private final int scratchPerLane;

    Generation(int waveSize, int scalarRegisters, int wavesPerSimd, int simds, int scratchPerLane) {
        this.waveSize = waveSize;
        this.scalarRegisters = scalarRegisters;
        this.wavesPerSimd = wavesPerSimd;
        this.simds = simds;
        this.scratchPerLane = scratchPerLane;
    }

    /** The lanes of the waves that code is written for. */
    public int waveSize() {
        return waveSize;
    }

    /** The SGPRs that a wave can name by number. */
    public int scalarRegisters() {
        return scalarRegisters;
    }

    public int wavesPerSimd() {
        return wavesPerSimd;
    }

    /** How many SIMDs one compute unit has. They share its LDS. */
    public int simds() {
        return simds;
    }

    public int scratchPerLane() {
        return scratchPerLane;
    }

    /**
     * Whether it descends from gfx9. Then a vector instruction reads one scalar source at most, only a short one has a
     * literal, there is no null register, tuples of VGPRs start at even ones, and dependencies are not interlocked.
     */
    public boolean isCdna() {
        return this == CDNA2 || this == CDNA3;
    }

    /** Whether a kernel must tell the hardware where its scratch is. A scratch access then needs an address register. */
    public boolean setsUpScratch() {
        return this == CDNA2;
    }

    /** As much of a byte offset as an access can hold. What is left is the same for neighbouring offsets. */
    public int foldable(Space space, long offset) {
        int greatest = switch (space) {
            case LDS -> 0xffff;
            case SCALAR -> 0xfffff;
            default -> this == RDNA4 ? 0x7fffff : 0xfff;
        };
        // A negative offset from a scalar scratch address faults on gfx9, and an unaligned one misleads gfx12.
        boolean signed = space == Space.GLOBAL || (space == Space.SCRATCH && this == RDNA3);
        if (offset >= (signed ? ~greatest : 0) && offset <= greatest) {
            return (int) offset;
        }
        // Hardware tells a flat address's memory by the base alone, and takes a scratch base as unsigned.
        boolean leavesMemory = offset < 0 && (space == Space.FLAT || space == Space.SCRATCH);
        return leavesMemory ? 0 : (int) offset & greatest;
    }
}
