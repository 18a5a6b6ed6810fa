package dev.irmill.codegen.assembly;

import java.util.Collection;

/**
 * Gives new fragments their offsets and sizes. All start as small as they can be; each round places them, and then lets
 * each adapt to where the labels lie, until none changes.
 */
final class Relaxation {
    /** After so many rounds every branch is made long, so that no input makes the search quadratic. */
    private static final int PATIENT_ROUNDS = 32;

    private static final int MOST_ROUNDS = 64;

    /** No section of zeros is larger than the address space. */
    private static final long LARGEST_SECTION = 1L << 47;

    private Relaxation() {}

    static void settle(Collection<Subsection> subsections, Limits limits) {
        Evaluator evaluator = new Evaluator(limits, true);
        for (int round = 0; ; round++) {
            subsections.forEach(Relaxation::place);
            Fragment changed = null;
            for (Subsection subsection : subsections) {
                for (Fragment fragment : subsection.unsettled()) {
                    changed = fragment.relax(evaluator, round >= PATIENT_ROUNDS) ? fragment : changed;
                }
            }
            if (changed == null) {
                break;
            }
            if (round == MOST_ROUNDS) {
                throw changed.place.error("the size depends on itself");
            }
        }
        subsections.forEach(subsection -> fix(subsection, limits));
    }

    private static void place(Subsection subsection) {
        long offset = subsection.size();
        for (Fragment fragment : subsection.unsettled()) {
            fragment.offset = offset;
            fragment.size = fragment.measure();
            offset += fragment.size;
            if (offset > LARGEST_SECTION) {
                throw Limits.exceeded(fragment.place, "the section is larger than the address space");
            }
        }
    }

    private static void fix(Subsection subsection, Limits limits) {
        for (Fragment fragment : subsection.unsettled()) {
            fragment.check();
            fragment.settled = true;
            if (subsection.takesNoRoom() && !fragment.isBlank()) {
                throw fragment.place.error("section " + subsection.section.name() + " can hold only zeros");
            }
            if (!subsection.takesNoRoom() && !(fragment instanceof Fragment.Compiled)) {
                limits.output(fragment.size, fragment.place);
            }
        }
        subsection.settled = subsection.fragments.size();
    }
}
