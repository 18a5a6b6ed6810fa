package dev.irmill.opt.fp;

import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** A replacement for an instruction, with its name in the pass log. */
public record Rewrite(String name, Value value) {
    static @Nullable Rewrite of(String name, @Nullable Value value) {
        return value == null ? null : new Rewrite(name, value);
    }
}
