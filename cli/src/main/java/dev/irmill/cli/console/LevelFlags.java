package dev.irmill.cli.console;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code -O0} to {@code -O3}. The last one given holds. */
public final class LevelFlags {
    private @Nullable Integer level;

    @Option(names = "-O0", description = "Do not optimize.")
    void none(boolean given) {
        choose(given, 0);
    }

    @Option(names = "-O1", description = "Optimize quickly.")
    void quick(boolean given) {
        choose(given, 1);
    }

    @Option(names = "-O2", description = "Optimize fully.")
    void full(boolean given) {
        choose(given, 2);
    }

    @Option(names = "-O3", hidden = true)
    void beyond(boolean given) {
        choose(given, 3);
    }

    private void choose(boolean given, int chosen) {
        if (given) {
            level = chosen;
        }
    }

    public boolean isGiven() {
        return level != null;
    }

    public int orElse(int fallback) {
        return Objects.requireNonNullElse(level, fallback);
    }
}
