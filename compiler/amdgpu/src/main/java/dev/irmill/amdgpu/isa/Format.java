package dev.irmill.amdgpu.isa;

/** How an instruction is encoded, which also tells the unit that executes it. */
public enum Format {
    /** Stands for other instructions, or for none. */
    PSEUDO,
    SOP1,
    SOP2,
    SOPC,
    SOPK,
    SOPP,
    VOP1,
    VOP2,
    VOPC,
    VOP3,
    /** Packed arithmetic, and what involves AGPRs. */
    VOP3P,
    /** Two short instructions that are issued together. */
    VOPD,
    /** A short instruction whose source comes from another lane. */
    DPP,
    SMEM,
    DS,
    IMAGE,
    /** Flat, global, scratch and buffer accesses: an operand tells which. */
    FLAT,
    /** Invalidates caches or writes them back. Its one operand is {@link CacheBits}. */
    CACHE;

    public boolean isVectorAlu() {
        return this == VOP1
                || this == VOP2
                || this == VOPC
                || this == VOP3
                || this == VOP3P
                || this == VOPD
                || this == DPP;
    }

    /** Whether the operands are laid out as {@link Access} says. */
    public boolean isAccess() {
        return this == SMEM || this == DS || this == FLAT || this == IMAGE;
    }

    public boolean isScalarAlu() {
        return this == SOP1 || this == SOP2 || this == SOPC || this == SOPK;
    }
}
