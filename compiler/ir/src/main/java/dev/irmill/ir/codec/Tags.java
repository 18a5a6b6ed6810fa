package dev.irmill.ir.codec;

/** The numbers that tell the encoding's forms apart. */
final class Tags {
    /** In place of a table's index, which is then one higher: what follows is new, and joins the table. */
    static final int NEW = 0;

    // An operand is one number: one of these in its low bits, and a payload above them.
    static final int OPERAND_BITS = 2;

    /** How many values back an earlier one is. */
    static final int EARLIER = 0;

    /** A later value's number; its type follows. */
    static final int LATER = 1;

    /** A constant's index. The globals' symbols come first. */
    static final int KNOWN = 2;

    /** One of the forms below, with its contents after it. */
    static final int SPELLED = 3;

    static final int INTEGER = 0;
    static final int BIG_INTEGER = 1;
    static final int FLOAT = 2;
    static final int ZERO = 3;
    static final int UNDEF = 4;
    static final int POISON = 5;
    static final int BYTES = 6;
    static final int AGGREGATE = 7;
    static final int SPLAT = 8;
    static final int EXPRESSION = 9;
    static final int BLOCK_ADDRESS = 10;
    static final int ASM = 11;
    static final int METADATA = 12;

    // Metadata is one of these, or a node's number above them.
    static final int TEXT = 0;
    static final int LITERAL = 1;
    static final int WRAPPED = 2;
    static final int FIRST_NODE = 3;

    // The parts that an instruction may have, as bits.
    static final int HAS_FLAGS = 1;
    static final int HAS_ALIGNMENT = 1 << 1;
    static final int HAS_NAME = 1 << 2;
    static final int HAS_ATTACHMENTS = 1 << 3;
    static final int HAS_LOCATION = 1 << 4;
    static final int HAS_RECORDS = 1 << 5;
    static final int HAS_ATOMICITY = 1 << 6;

    private Tags() {}
}
