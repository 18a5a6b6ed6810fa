package dev.irmill.x86.settings;

/** The vector registers that a function may count on. Each level has those before it. */
public enum VectorLevel {
    NONE,
    SSE2,
    AVX,
    AVX512;

    public boolean has(VectorLevel other) {
        return compareTo(other) >= 0;
    }
}
