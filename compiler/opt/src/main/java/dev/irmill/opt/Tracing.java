package dev.irmill.opt;

import dev.irmill.ir.Function;
import org.jspecify.annotations.Nullable;

/**
 * Ways to watch the optimizer. With a limit or a listener it keeps to one thread, so that events have one order.
 *
 * @param verifyEach whether to verify a function after each pass that changed it
 * @param bisectLimit how many runs of a pass on a function or module to allow, or {@link #NO_LIMIT}
 */
public record Tracing(
        boolean verifyEach, int bisectLimit, @Nullable Listener listener) {
    public static final int NO_LIMIT = -1;
    public static final Tracing NONE = new Tracing(false, NO_LIMIT, null);

    /** Told of the optimizer's progress. */
    public interface Listener {
        /** A pass has changed this function. One that it deleted is a declaration by now. */
        void changed(String pass, int step, Function function);

        /** Under a limit: the run of this number, on a function or else the module, is about to be made or skipped. */
        default void bisected(int number, String pass, @Nullable Function function, boolean runs) {}
    }

    boolean needsOneThread() {
        return bisectLimit != NO_LIMIT || listener != null;
    }
}
