package dev.irmill.opt.pass;

import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * How every rewrite says that it applied. It does so itself, to the reporter that it was given: a {@link PassContext}
 * counts it for the log, and a {@link HeldReport} waits to see whether the result is used.
 */
public interface Reporter {
    /** For a question whose answer changes nothing by itself. */
    Reporter NONE = new Reporter() {
        // The JVM's cache leaves out a lambda that an interface's own initializer makes.
        @Override
        public void fired(RewriteName rewrite) {}
    };

    void fired(RewriteName rewrite);

    /** Reports the rewrite if it has a result, and returns that. */
    default @Nullable Value fired(RewriteName rewrite, @Nullable Value result) {
        if (result != null) {
            fired(rewrite);
        }
        return result;
    }
}
