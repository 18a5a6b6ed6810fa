package dev.irmill.x86.isa;

/** What an instruction needs of the processor, or of the function's leave to use it. */
public enum Feature {
    /** Nothing that a function can lack. */
    BASE,
    SSE2,
    X87,
    POPCNT,
    AVX
}
