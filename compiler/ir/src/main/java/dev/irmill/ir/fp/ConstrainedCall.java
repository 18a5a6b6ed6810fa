package dev.irmill.ir.fp;

import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataValue;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a call of {@code llvm.experimental.constrained.*} says.
 *
 * @param rounding the mode that the call promises is in force; null if only the running program knows it
 * @param strict whether exactly the call's exceptions must be raised
 * @param predicate of a compare; else {@link Predicate#F_FALSE}
 */
public record ConstrainedCall(
        FloatOperation operation, @Nullable Rounding rounding, boolean strict, Predicate predicate) {
    /** Null for any other value, and for a constrained intrinsic that is not known. */
    public static @Nullable ConstrainedCall of(Value value) {
        if (!(value instanceof Instruction call)
                || call.opcode() != Opcode.CALL
                || call.intrinsic() != Intrinsic.EXPERIMENTAL_CONSTRAINED) {
            return null;
        }
        String name = Objects.requireNonNull(call.calledFunction()).name();
        int start = Math.min(
                name.length(), Intrinsic.EXPERIMENTAL_CONSTRAINED.baseName().length() + 1);
        int end = name.indexOf('.', start);
        FloatOperation operation = FloatOperation.named(name.substring(start, end < 0 ? name.length() : end));
        if (operation == null || call.argumentCount() <= operation.arity()) {
            return null;
        }
        String first = call.operand(operation.arity()) instanceof MetadataValue metadata
                        && metadata.metadata() instanceof Metadata.Text text
                ? text.text()
                : "";
        Predicate predicate = Predicate.F_FALSE;
        for (int outcomes = 0; outcomes < Predicate.F_TRUE.ordinal(); outcomes++) {
            predicate =
                    Predicate.ofOrdinal(outcomes).keyword().equals(first) ? Predicate.ofOrdinal(outcomes) : predicate;
        }
        return new ConstrainedCall(operation, Rounding.named(first), Effects.isStrict(call), predicate);
    }

    /** Whether this mode may be the one in force. */
    public boolean mayRound(Rounding mode) {
        return rounding == null || rounding == mode;
    }
}
