package dev.irmill.ir;

/** The one-bit properties of instructions and constant expressions. An instruction has room for 24. */
public final class Flags {
    public static final int NUW = 1;
    public static final int NSW = 1 << 1;
    public static final int EXACT = 1 << 2;
    public static final int DISJOINT = 1 << 3;
    public static final int NNEG = 1 << 4;
    public static final int SAMESIGN = 1 << 5;
    public static final int NUSW = 1 << 6;

    /** Two bits, since {@code inbounds} implies {@code nusw}. */
    public static final int INBOUNDS = (1 << 7) | NUSW;

    public static final int REASSOC = 1 << 8;
    public static final int NNAN = 1 << 9;
    public static final int NINF = 1 << 10;
    public static final int NSZ = 1 << 11;
    public static final int ARCP = 1 << 12;
    public static final int CONTRACT = 1 << 13;
    public static final int AFN = 1 << 14;
    public static final int FAST = REASSOC | NNAN | NINF | NSZ | ARCP | CONTRACT | AFN;

    public static final int VOLATILE = 1 << 15;
    public static final int WEAK = 1 << 16;
    public static final int INALLOCA = 1 << 17;
    public static final int SWIFTERROR = 1 << 18;
    public static final int CLEANUP = 1 << 19;
    public static final int HAS_UNWIND_BLOCK = 1 << 20;
    public static final int TAIL = 1 << 21;
    public static final int MUST_TAIL = 1 << 22;
    public static final int NO_TAIL = 1 << 23;

    /** The promises whose breach makes the result poison. */
    public static final int POISON_GENERATING = NUW | NSW | EXACT | DISJOINT | NNEG | SAMESIGN | INBOUNDS | NNAN | NINF;

    /** The flags that only permit optimizations: clearing one is always right. */
    public static final int OPTIONAL = POISON_GENERATING | FAST | TAIL;

    private Flags() {}
}
