package dev.irmill.opt.recurrence;

import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** A part of a {@link Sum} that is no sum itself. It has the width of the sum that it stands in. */
public sealed interface Atom {
    /** An integer of the program, or a pointer's address. */
    record Given(Value value) implements Atom {

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Given that && value.equals(that.value);
        }

        @Override
        public int hashCode() {
            return value.hashCode();
        }
    }

    /** A sum of another width. */
    record Cast(Opcode opcode, Sum operand) implements Atom {}

    /** A product, or an unsigned quotient by a constant. */
    record Binary(Opcode opcode, Sum left, Sum right) implements Atom {}

    /** The greater or the lesser of two. */
    record Extreme(Intrinsic intrinsic, Sum left, Sum right) implements Atom {}
}
