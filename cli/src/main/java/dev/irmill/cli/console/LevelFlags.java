package dev.irmill.cli.console;

import dev.irmill.opt.Level;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code -O0} to {@code -O3}, {@code -Os} and {@code -Oz}. The last one given holds. */
public final class LevelFlags {
    private @Nullable Level level;

    @Option(names = "-O0", description = "Do not optimize.")
    void none(boolean given) {
        choose(given, Level.O0);
    }

    @Option(names = "-O1", description = "Optimize quickly.")
    void quick(boolean given) {
        choose(given, Level.O1);
    }

    @Option(names = "-O2", description = "Optimize fully.")
    void full(boolean given) {
        choose(given, Level.O2);
    }

    @Option(names = "-O3", description = "Let the code grow further for speed.")
    void beyond(boolean given) {
        choose(given, Level.O3);
    }

    @Option(names = "-Os", description = "Optimize, but keep the code small.")
    void small(boolean given) {
        choose(given, Level.OS);
    }

    @Option(names = "-Oz", description = "Make the code as small as possible.")
    void smallest(boolean given) {
        choose(given, Level.OZ);
    }

    private void choose(boolean given, Level chosen) {
        if (given) {
            level = chosen;
        }
    }

    public boolean isGiven() {
        return level != null;
    }

    public Level orElse(Level fallback) {
        return Objects.requireNonNullElse(level, fallback);
    }
}
