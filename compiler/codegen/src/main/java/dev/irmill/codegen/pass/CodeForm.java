package dev.irmill.codegen.pass;

/** The forms that a function passes through in a back end, in order. Each promises the verifier something. */
public enum CodeForm {
    /** There is no machine code yet. */
    IR,
    /** Machine code on virtual registers. Each block's operands name exactly its successors. */
    VIRTUAL,
    /** The same on physical registers, with the allocator's moves still to be expanded. */
    ALLOCATED,
    /** Only the target's own instructions, with operands that their rows allow. */
    EXPANDED,
    /** Jumps may stand inside blocks or be missing at their ends, so edges no longer count. */
    LINEAR;

    boolean isAtLeast(CodeForm other) {
        return compareTo(other) >= 0;
    }
}
