package dev.irmill.cli.compile;

import dev.irmill.cli.console.LevelFlags;
import dev.irmill.cli.console.NativeProcessor;
import dev.irmill.pipeline.BatchOption;
import dev.irmill.pipeline.CompileOptions;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A flag for each {@link BatchOption}. The level's are those that {@code opt} and {@code llc} have too. */
public final class BatchFlags {
    /** The options that clang has too, and whose flags may be spelled as there. */
    private static final Set<BatchOption> CLANGS_OWN =
            Set.of(BatchOption.PIC, BatchOption.FUNCTION_SECTIONS, BatchOption.DATA_SECTIONS);

    @Mixin
    LevelFlags level = new LevelFlags();

    @Option(
            names = {"-fPIC", "-fpic"},
            description = "Undoes --no-pic.")
    boolean positionIndependent;

    private final Map<BatchOption, OptionSpec> flags = new EnumMap<>(BatchOption.class);

    @Spec
    void addFlagsTo(CommandSpec command) {
        for (BatchOption option : BatchOption.values()) {
            if (option.type() != BatchOption.Type.LEVEL) {
                OptionSpec flag = option.type() == BatchOption.Type.TEXT ? textFlag(option) : toggleFlag(option);
                flags.put(option, flag);
                command.addOption(flag);
            }
        }
    }

    private static OptionSpec textFlag(BatchOption option) {
        return OptionSpec.builder("--" + option.label())
                .type(String.class)
                .paramLabel(option.valueName())
                .description(option.help())
                .build();
    }

    /** Its flag gives the value that is not the default. */
    private static OptionSpec toggleFlag(BatchOption option) {
        boolean isOn = CompileOptions.DEFAULT.isOn(option);
        String help = option.help();
        String opposite = "Do not " + Character.toLowerCase(help.charAt(0)) + help.substring(1);
        String clangs = "-f" + (isOn ? "no-" : "") + option.label();
        return OptionSpec.builder(
                        option.flag(!isOn), CLANGS_OWN.contains(option) ? new String[] {clangs} : new String[0])
                .type(boolean.class)
                .description(isOn ? opposite : help)
                .build();
    }

    /** @throws IllegalArgumentException with a message for the user */
    public CompileOptions options() {
        Map<String, Object> given = new HashMap<>();
        given.put(
                BatchOption.OPT.label(),
                level.orElse(CompileOptions.DEFAULT.level()).label());
        flags.forEach((option, flag) -> {
            Object value = flag.getValue();
            if ("".equals(value) && !value.equals(option.fallback())) {
                // A service would take it for left out, and --local would not.
                throw new IllegalArgumentException("--" + option.label() + " needs a value");
            }
            if (value instanceof String) {
                given.put(option.label(), value);
            } else if (Boolean.TRUE.equals(value)) {
                given.put(option.label(), !CompileOptions.DEFAULT.isOn(option));
            }
        });
        if (positionIndependent) {
            given.put(BatchOption.PIC.label(), true);
        }
        CompileOptions options = CompileOptions.of(given);
        return options.withProcessor(NativeProcessor.resolve(options.processor()));
    }
}
