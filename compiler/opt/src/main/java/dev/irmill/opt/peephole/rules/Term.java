package dev.irmill.opt.peephole.rules;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node of a rule's pattern or result. Each node of a pattern has a slot, which holds the value that it matched;
 * slot 0 holds the root.
 */
sealed interface Term {
    /** No slot, as for a term of a result. */
    int NO_SLOT = -1;

    /** Any value; a second mention of a name means the same value. */
    record Variable(int slot) implements Term {}

    /**
     * An integer constant.
     *
     * @param value what it must be, or is in a result; null if any will do
     */
    record Numeral(int slot, @Nullable Formula value, boolean isBoolean) implements Term {}

    /** A floating-point constant. */
    record Real(int slot, double value) implements Term {}

    /**
     * An instruction.
     *
     * @param flags those that it must have, or is given
     * @param optionalFlags those that a result gets if every pattern node that marks them so has them
     * @param oneUse whether it must have no use outside the pattern
     * @param typeSlot in a result, the slot whose type it has where its user does not say
     */
    record Operation(
            int slot,
            Operator operator,
            int flags,
            int optionalFlags,
            boolean oneUse,
            int typeSlot,
            List<Term> operands)
            implements Term {}
}
