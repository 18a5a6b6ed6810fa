package dev.irmill.x86.inline;

import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One operand of a call of inline assembly, while the call is lowered. */
final class AssemblyOperand {
    final Constraint constraint;

    /** The call's argument for it. */
    final @Nullable Value argument;

    /** The type of its value; null for a label, and for memory of no known type. */
    final @Nullable Type type;

    /** Null for a label. */
    @Nullable
    Option option;

    /** For a label: the slot of the call's successor. */
    int successor = -1;

    /** The register of its bank that it has been given. */
    int register = Place.ANY;

    /** For an output: the input that is tied to it. */
    @Nullable
    AssemblyOperand tiedInput;

    AssemblyOperand(Constraint constraint, @Nullable Value argument, @Nullable Type type) {
        this.constraint = constraint;
        this.argument = argument;
        this.type = type;
    }

    boolean isOutput() {
        return constraint.role() == Constraint.Role.OUTPUT;
    }

    /** The input, unless the call passes its address. */
    @Nullable
    Value value() {
        return constraint.indirect() ? null : argument;
    }

    Option.InRegister inRegister() {
        return (Option.InRegister) Objects.requireNonNull(option);
    }

    Place place() {
        return new Place(inRegister().bank(), register);
    }
}
