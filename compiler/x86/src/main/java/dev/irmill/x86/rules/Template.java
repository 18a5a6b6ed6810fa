package dev.irmill.x86.rules;

import dev.irmill.ir.Flags;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rule's pattern, with all its names resolved: operators and types to numbers, and variables to slots.
 *
 * @param slot where the value is kept, or {@link #NO_SLOT}
 * @param guard what else must hold of the value
 * @param flags those that an operation must have
 * @param shared whether an operation may have other users, and is then computed for them too
 * @param optional whether a call may end before this operand
 */
record Template(
        Kind kind,
        int types,
        int slot,
        @Nullable Guard guard,
        long number,
        int operator,
        int flags,
        boolean shared,
        boolean optional,
        Template[] operands) {
    static final int NO_SLOT = -1;

    private static final Template[] NO_OPERANDS = {};
    private static final String CONTRACT = ".contract";

    enum Kind {
        VARIABLE,
        /** A variable that stood earlier in the pattern. */
        REPEATED,
        CONSTANT,
        NUMBER,
        OPERATION,
        /** A call with any arguments. */
        CALL
    }

    /** Each new name is added to the slots. */
    static Template of(Term term, List<String> slots) {
        int types = TypeSets.named(term.type());
        Guard guard = types == 0 ? Guard.named(term.type()) : null;
        types = types == 0 ? TypeSets.ANY : types;
        if (term.isList()) {
            return operation(term, types, slots);
        }
        if (term.isNumber()) {
            return new Template(Kind.NUMBER, types, NO_SLOT, null, term.number(), 0, 0, false, false, NO_OPERANDS);
        }
        boolean optional = term.word().endsWith("?");
        String name = optional ? term.word().substring(0, term.word().length() - 1) : term.word();
        Kind kind = slots.contains(name) ? Kind.REPEATED : term.isCapital() ? Kind.CONSTANT : Kind.VARIABLE;
        if (kind != Kind.REPEATED) {
            slots.add(name);
        }
        kind = name.startsWith("@") ? Kind.CALL : kind;
        return new Template(kind, types, slots.indexOf(name), guard, 0, 0, 0, false, optional, NO_OPERANDS);
    }

    private static Template operation(Term term, int types, List<String> slots) {
        int slot = term.name().isEmpty() ? NO_SLOT : slots.size();
        if (slot != NO_SLOT) {
            slots.add(term.name());
        }
        List<Template> operands = new ArrayList<>();
        for (Term operand : term.operands()) {
            operands.add(of(operand, slots));
        }
        if (term.word().equals("not")) {
            operands.add(of(Term.of("-1"), slots));
        }
        String first = namesOf(term).get(0);
        int operator = first.startsWith("@") ? 0 : Operators.named(first);
        int flags = term.word().endsWith(CONTRACT) ? Flags.CONTRACT : 0;
        boolean shared = term.word().endsWith("*");
        return new Template(
                Kind.OPERATION, types, slot, null, 0, operator, flags, shared, false, operands.toArray(NO_OPERANDS));
    }

    /** The operators that a term's head names. Those of {@code llvm.x86.*} start with {@code @}. */
    static List<String> namesOf(Term term) {
        String head = term.word().replace(CONTRACT, "").replace("*", "");
        return List.of((head.startsWith("@") ? head.replace("|", "|@") : head).split("\\|", -1));
    }
}
