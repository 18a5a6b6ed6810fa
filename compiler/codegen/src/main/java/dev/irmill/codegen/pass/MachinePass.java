package dev.irmill.codegen.pass;

import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A row of a back end's table.
 *
 * @param optional whether the code is right without it: it is left out at {@code -O0} and past a bisection limit
 * @param leaves the form of the code afterwards; null if that stays
 * @param step the number of its entries in the pass log, which is stored and so never changes; or {@link #NO_ENTRY}
 * @param body null for a checkpoint, and where functions wait
 */
public record MachinePass<U extends MachineUnit>(
        String name,
        boolean optional,
        @Nullable Predicate<U> wanted,
        @Nullable CodeForm leaves,
        int step,
        @Nullable Consumer<U> body) {
    static final int NO_ENTRY = -1;

    public static <U extends MachineUnit> MachinePass<U> required(String name, Consumer<U> body) {
        return new MachinePass<>(name, false, null, null, NO_ENTRY, body);
    }

    /** A required pass that takes the code to another form. */
    public static <U extends MachineUnit> MachinePass<U> lowering(String name, CodeForm leaves, Consumer<U> body) {
        return new MachinePass<>(name, false, null, leaves, NO_ENTRY, body);
    }

    /** A pass that is required by the functions that ask for it, and does not run on others. */
    public static <U extends MachineUnit> MachinePass<U> requested(String name, Predicate<U> wanted, Consumer<U> body) {
        return new MachinePass<>(name, false, wanted, null, NO_ENTRY, body);
    }

    public static <U extends MachineUnit> MachinePass<U> optional(String name, Consumer<U> body) {
        return new MachinePass<>(name, true, null, null, NO_ENTRY, body);
    }

    /** Enters every function in the log as it is at this point, with the figures measured since the last checkpoint. */
    public static <U extends MachineUnit> MachinePass<U> checkpoint(String name, int step) {
        return new MachinePass<>(name, false, null, null, step, null);
    }

    /** The functions that it holds for wait here until all others are done, and then go on one by one, in order. */
    public static <U extends MachineUnit> MachinePass<U> inOrder(Predicate<U> waits) {
        return new MachinePass<>("in-order", false, waits, null, NO_ENTRY, null);
    }

    boolean makesWait() {
        return body == null && wanted != null;
    }

    /** The same pass, with an entry in the log for each function in which it reports a rewrite. */
    public MachinePass<U> loggedAt(int entryStep) {
        return new MachinePass<>(name, optional, wanted, leaves, entryStep, body);
    }
}
