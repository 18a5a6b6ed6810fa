package dev.irmill.x86.isa;

/**
 * How an instruction's operands are listed and encoded. Below, <em>rm</em> is a register, a slot, or the three operands
 * of a {@link Memory} address; it always stands last. Operands that a form does not mention are there for the
 * allocator.
 */
public enum Form {
    /** No operands; the encoding is all of its bytes. */
    PLAIN,
    /** [destination register, ..., immediate?, rm]. A two-address instruction lists its first input second. */
    TO_REGISTER,
    /** [source register or immediate, ..., rm]. */
    FROM_REGISTER,
    /** [result, input, rm or immediate], or as {@link #FROM_REGISTER}: the eight classic arithmetic instructions. */
    ARITHMETIC,
    /** [result, input, count?], where the count is an immediate or {@code cl}. */
    IN_PLACE,
    /** [result, input, the register whose bits come in, count]. */
    DOUBLE_SHIFT,
    /** [..., rm]. */
    SINGLE,
    /** [register, ...], which is added to the opcode. */
    REGISTER_IN_OPCODE,
    /** [result, low half, high half]. */
    LOAD_IMMEDIATE,
    /** [block]. */
    BRANCH,
    /** [reference or register, ...]. */
    TRANSFER,
    /** [reference, ...]: the sequence that the linker knows for a general-dynamic access. */
    THREAD_LOCAL,
    /** As its row of {@link Encodings} says. */
    LISTED,
    /** No bytes. */
    MARKER,
    /** Replaced by others before encoding. */
    PSEUDO
}
