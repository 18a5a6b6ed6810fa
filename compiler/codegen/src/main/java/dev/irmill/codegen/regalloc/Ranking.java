package dev.irmill.codegen.regalloc;

/** Packs a weight and a value into a long, so that an array of them sorts by weight without boxing. */
final class Ranking {
    private Ranking() {}

    static long entry(float weight, int value) {
        // Floats that are not negative are ordered as their bits are.
        return (long) Float.floatToIntBits(Math.max(weight, 0)) << Integer.SIZE | value;
    }

    static int value(long entry) {
        return (int) entry;
    }

    static float weight(long entry) {
        return Float.intBitsToFloat((int) (entry >>> Integer.SIZE));
    }
}
