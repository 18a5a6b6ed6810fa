package dev.irmill.ir;

import org.jspecify.annotations.Nullable;

/** A piece of metadata. Nodes are compared by identity, the rest by value. */
public sealed interface Metadata permits MetadataNode, Metadata.Text, Metadata.Literal, Metadata.Wrapped {
    /** The {@code null} operand. */
    Metadata NULL = new Literal("null");

    /** A string: {@code !"text"} in a tuple, {@code "text"} in a field. */
    record Text(String text) implements Metadata {}

    /** A field's value that is neither node nor string, as it is written: {@code 12}, {@code DW_TAG_member}. */
    record Literal(String spelling) implements Metadata {}

    /** A value, such as {@code i32 1}. It is no use of a local: that may since have been replaced or erased. */
    record Wrapped(Value value) implements Metadata {
        /** The value as it is now, seen from a function or from outside any: poison if it no longer exists there. */
        public Value valueIn(@Nullable Function function) {
            Value current = value.resolve();
            return exists(current, function) ? current : current.type().poison();
        }

        private static boolean exists(Value value, @Nullable Function function) {
            if (value instanceof Instruction instruction) {
                return !instruction.isErased() && instruction.function() == function;
            }
            if (value instanceof Symbol symbol) {
                return symbol.isBound();
            }
            if (value instanceof Constant constant) {
                for (Constant operand : constant.operands()) {
                    if (!exists(operand, function)) {
                        return false;
                    }
                }
                return !(constant instanceof BlockAddress address)
                        || address.block().isPlaced();
            }
            return value instanceof Argument argument && argument.function() == function;
        }
    }
}
