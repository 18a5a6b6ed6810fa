package dev.irmill.cli.tools;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.OptionSpec;

/** A flag of {@code opt} or {@code llc}. Each is a constant, and equal only to itself. */
final class Flag {
    private final List<String> names;
    private final @Nullable String valueName;
    private final String help;

    private Flag(List<String> names, @Nullable String valueName, String help) {
        this.names = names;
        this.valueName = valueName;
        this.help = help;
    }

    static Flag toggle(String help, String... names) {
        return new Flag(List.of(names), null, help);
    }

    static Flag withValue(String valueName, String help, String... names) {
        return new Flag(List.of(names), valueName, help);
    }

    /** Each with one dash. */
    List<String> names() {
        return names;
    }

    /** What the help calls its value; null if it takes none. */
    @Nullable
    String valueName() {
        return valueName;
    }

    /** For the help and the completion script. */
    OptionSpec describe() {
        OptionSpec.Builder option =
                OptionSpec.builder(names.toArray(new String[0])).description(help);
        return valueName == null
                ? option.type(boolean.class).build()
                : option.type(String.class).paramLabel(valueName).build();
    }
}
