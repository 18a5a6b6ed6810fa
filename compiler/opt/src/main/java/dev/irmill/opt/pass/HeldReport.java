package dev.irmill.opt.pass;

import dev.irmill.ir.Value;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Remembers the latest rewrite, for a caller that may yet discard its result. */
public final class HeldReport implements Reporter {
    private @Nullable RewriteName latest;

    @Override
    public void fired(RewriteName rewrite) {
        latest = rewrite;
    }

    /** The result is going to be used: reports the rewrite that gave it, and returns it. */
    public Value passTo(Reporter reporter, Value result) {
        reporter.fired(Objects.requireNonNull(latest, "a rewrite gave a result without its name"));
        return result;
    }
}
