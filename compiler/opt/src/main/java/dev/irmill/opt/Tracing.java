package dev.irmill.opt;

import dev.irmill.ir.Function;
import org.jspecify.annotations.Nullable;

/**
 * Ways to watch the optimizer or a back end. With a limit or a listener it keeps to one thread, so that events have one order.
 *
 * @param verifyEach whether to verify a function after each pass that changed it, and its cached analyses after every pass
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

        /** A back end's pass has changed this function, which now reads as the listing. */
        default void lowered(String pass, Function function, String listing) {}

        /** Under a limit: the run of this number, on a function or else the module, is about to be made or skipped. */
        default void bisected(int number, String pass, @Nullable Function function, boolean runs) {}
    }

    /** Under a limit: whether the run of this number is made, which the listener is told. */
    public boolean allows(int number, String pass, @Nullable Function function) {
        boolean allowed = number <= bisectLimit;
        if (listener != null) {
            listener.bisected(number, pass, function, allowed);
        }
        return allowed;
    }

    public boolean needsOneThread() {
        return bisectLimit != NO_LIMIT || listener != null;
    }
}
