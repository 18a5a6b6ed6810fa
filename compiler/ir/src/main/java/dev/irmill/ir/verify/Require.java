package dev.irmill.ir.verify;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;

/** States rules. A broken one is thrown with no place, which {@link Verifier} adds. */
final class Require {
    private Require() {}

    /** The message is a constant, so that a rule that holds costs nothing but its test. */
    static void that(boolean holds, String otherwise) {
        if (!holds) {
            throw CompileException.invalid(otherwise);
        }
    }

    /** The subject takes the place of {@code %s} in the message. */
    static void that(boolean holds, String otherwise, Object subject) {
        if (!holds) {
            throw CompileException.invalid(otherwise.replace("%s", subject.toString()));
        }
    }

    static void type(Value value, Type expected, String role) {
        if (value.type() != expected) {
            throw CompileException.invalid(role + " has type " + value.type() + ", not " + expected);
        }
    }
}
