package dev.irmill.x86.isa;

/** The one-bit properties of an {@link Op}. */
public final class Trait {
    /** The mnemonic takes the suffix of its size. */
    public static final int SUFFIX = 1;

    /** The opcode is one less for bytes. */
    public static final int BYTE_FORM = 1 << 1;

    /** The condition is added to the opcode and to the mnemonic. It reads the flags. */
    public static final int CONDITIONAL = 1 << 2;

    /** The flags do not outlive it. */
    public static final int WRITES_FLAGS = 1 << 3;

    public static final int READS_FLAGS = 1 << 4;

    /** The first two inputs may change places. */
    public static final int COMMUTES = 1 << 5;

    /** The result overwrites the first input. */
    public static final int TWO_ADDRESS = 1 << 6;

    /** It works on 64 bits without a prefix. */
    public static final int NATIVE = 1 << 7;

    /** It writes only the low lane of its result. The VEX encoding names the register that gives the others. */
    public static final int MERGES = 1 << 8;

    public static final int SIZED = SUFFIX | BYTE_FORM;
    public static final int INTEGER = SIZED | WRITES_FLAGS;
    public static final int BINARY = INTEGER | TWO_ADDRESS;
    public static final int SYMMETRIC = TWO_ADDRESS | COMMUTES;

    private Trait() {}
}
