package dev.irmill.cli.console;

import dev.irmill.opt.Level;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.ISetter;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** {@code -O0} to {@code -O3}, {@code -Os} and {@code -Oz}. The last one given holds. */
public final class LevelFlags {
    private @Nullable Level chosen;

    @Spec
    void addFlagsTo(CommandSpec command) {
        for (Level level : Level.values()) {
            command.addOption(OptionSpec.builder(Levels.flagOf(level))
                    .type(boolean.class)
                    .description(Levels.helpOf(level))
                    .setter(chooser(level))
                    .build());
        }
    }

    private ISetter chooser(Level level) {
        return new ISetter() {
            @Override
            public <T> T set(T given) {
                if (Boolean.TRUE.equals(given)) {
                    chosen = level;
                }
                return given;
            }
        };
    }

    public Level orElse(Level fallback) {
        return Objects.requireNonNullElse(chosen, fallback);
    }
}
