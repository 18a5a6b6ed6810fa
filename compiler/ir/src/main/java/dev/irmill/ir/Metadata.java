package dev.irmill.ir;

/** A piece of metadata. Nodes are compared by identity, the rest by value. */
public sealed interface Metadata permits MetadataNode, Metadata.Text, Metadata.Literal, Metadata.Wrapped {
    /** The {@code null} operand. */
    Metadata NULL = new Literal("null");

    /** A string: {@code !"text"} in a tuple, {@code "text"} in a field. */
    record Text(String text) implements Metadata {}

    /** A field's value that is neither node nor string, as it is written: {@code 12}, {@code DW_TAG_member}. */
    record Literal(String spelling) implements Metadata {}

    /** A value, such as {@code i32 1}. It is no use of a local: that may since have been replaced or erased. */
    record Wrapped(Value value) implements Metadata {}
}
