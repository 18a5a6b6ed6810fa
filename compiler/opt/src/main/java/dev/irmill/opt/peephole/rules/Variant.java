package dev.irmill.opt.peephole.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A rule's pattern with one order chosen for each commutative instruction, as a list of steps. Spelling out the orders
 * ahead of time leaves the matcher nothing to backtrack over, and lets the index see each one.
 *
 * @param steps the first is the root's, and each later one looks at an operand of an earlier one
 */
record Variant(Rule rule, Step[] steps) {
    /** What a step asks of its value. */
    enum Kind {
        OPERATION,
        BIND,
        SAME,
        NUMBER,
        REAL
    }

    /**
     * One test of an operand of the instruction in slot {@code user}.
     *
     * @param detail an operation's key, or the shapes that a number can have
     * @param flags those that an operation must have
     */
    record Step(Kind kind, int user, int operand, int slot, int detail, int flags, double real) {}

    /** Every order of a rule's pattern whose root has this key. */
    static List<Variant> of(Rule rule, int rootKey) {
        List<Variant> variants = new ArrayList<>();
        int commutative = 0;
        for (Term.Operation operation : rule.operations) {
            // Constants stand on the right, so an operation that has one there has only that order.
            if (operation.operator().swapped() != null
                    && !isConstant(operation.operands().get(1))) {
                commutative |= 1 << operation.slot();
            }
        }
        int swaps = 0;
        do {
            List<Step> steps = new ArrayList<>(rule.slotCount + 2);
            lay(rule.pattern, 0, 0, swaps, 0, rule, steps);
            Variant variant = new Variant(rule, steps.toArray(new Step[0]));
            if (variant.steps[0].detail() == rootKey && !variant.repeatsOneOf(variants)) {
                variants.add(variant);
            }
            swaps = (swaps - commutative) & commutative;
        } while (swaps != 0);
        return variants;
    }

    private static boolean isConstant(Term term) {
        return term instanceof Term.Numeral || term instanceof Term.Real;
    }

    /** Appends a term's steps, and returns the slots that are filled after them. */
    private static int lay(Term term, int user, int operand, int swaps, int filled, Rule rule, List<Step> steps) {
        int slot = slotOf(term);
        if ((filled & (1 << slot)) != 0) {
            steps.add(new Step(Kind.SAME, user, operand, slot, 0, 0, 0));
            return filled;
        }
        // In another order, a name's second mention can come first: it then takes the tests along.
        Term defining = term instanceof Term.Variable ? definitionOf(slot, rule, term) : term;
        int nowFilled = filled | (1 << slot);
        if (defining instanceof Term.Operation operation) {
            boolean swap = (swaps & (1 << slot)) != 0;
            Operator operator =
                    swap ? Objects.requireNonNull(operation.operator().swapped()) : operation.operator();
            steps.add(new Step(Kind.OPERATION, user, operand, slot, operator.key(), operation.flags(), 0));
            for (int i = 0; i < operation.operands().size(); i++) {
                Term inner = operation.operands().get(swap && i < 2 ? 1 - i : i);
                nowFilled = lay(inner, slot, i, swaps, nowFilled, rule, steps);
            }
        } else if (defining instanceof Term.Numeral numeral) {
            steps.add(new Step(Kind.NUMBER, user, operand, slot, Shapes.admittedBy(numeral), 0, 0));
        } else if (defining instanceof Term.Real real) {
            steps.add(new Step(Kind.REAL, user, operand, slot, 0, 0, real.value()));
        } else {
            steps.add(new Step(Kind.BIND, user, operand, slot, 0, 0, 0));
        }
        return nowFilled;
    }

    static int slotOf(Term term) {
        if (term instanceof Term.Variable variable) {
            return variable.slot();
        }
        if (term instanceof Term.Operation operation) {
            return operation.slot();
        }
        return term instanceof Term.Numeral numeral ? numeral.slot() : ((Term.Real) term).slot();
    }

    private static Term definitionOf(int slot, Rule rule, Term otherwise) {
        for (Term.Operation operation : rule.operations) {
            for (Term operand : operation.operands()) {
                if (!(operand instanceof Term.Variable) && slotOf(operand) == slot) {
                    return operand;
                }
            }
        }
        return otherwise;
    }

    /** Whether an earlier order already matches all that this one does. A guard may tell them apart. */
    private boolean repeatsOneOf(List<Variant> earlier) {
        for (int i = 0; i < earlier.size() && rule.guard == null; i++) {
            if (testsTheSameAs(earlier.get(i).steps)) {
                return true;
            }
        }
        return false;
    }

    private boolean testsTheSameAs(Step[] others) {
        int[] renamed = new int[rule.slotCount];
        for (int i = 0; i < steps.length; i++) {
            Step mine = steps[i];
            Step other = others[i];
            if (mine.kind() != Kind.SAME) {
                renamed[mine.slot()] = other.slot();
            }
            if (mine.kind() != other.kind()
                    || mine.detail() != other.detail()
                    || mine.flags() != other.flags()
                    || Double.compare(mine.real(), other.real()) != 0
                    || renamed[mine.slot()] != other.slot()) {
                return false;
            }
        }
        return true;
    }
}
