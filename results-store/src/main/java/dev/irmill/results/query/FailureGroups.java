package dev.irmill.results.query;

import dev.irmill.pipeline.BatchOption;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.ShellWords;
import dev.irmill.pipeline.api.FailureGroup;
import dev.irmill.pipeline.api.ModuleItem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/** Sorts a batch's failures by cause. */
final class FailureGroups {
    private record Cause(String kind, String text) {}

    private record Tally(int count, ModuleItem smallest) {
        Tally plus(Tally other) {
            boolean smaller = other.smallest.sourceBytes() < smallest.sourceBytes();
            return new Tally(count + other.count, smaller ? other.smallest : smallest);
        }
    }

    private final Map<Cause, Tally> tallies = new LinkedHashMap<>();

    void add(ModuleItem module) {
        Failure failure = Objects.requireNonNull(module.error());
        tallies.merge(new Cause(failure.kind(), failure.cause()), new Tally(1, module), Tally::plus);
    }

    /**
     * The groups, the largest first.
     *
     * @param fetchCommand for a module's id, a command that writes its source to standard output
     */
    List<FailureGroup> toList(CompileOptions options, LongFunction<String> fetchCommand) {
        List<FailureGroup> groups = new ArrayList<>();
        tallies.forEach((cause, tally) -> {
            ModuleItem example = tally.smallest();
            String file = "module-" + example.id() + (example.name().endsWith(".bc") ? ".bc" : ".ll");
            String compile = compileCommand(file, options);
            String reproduce = fetchCommand.apply(example.id()) + " > " + file + " && " + compile;
            groups.add(new FailureGroup(cause.kind(), cause.text(), tally.count(), example, file, compile, reproduce));
        });
        groups.sort(Comparator.comparingInt(FailureGroup::count).reversed());
        return groups;
    }

    private static String compileCommand(String file, CompileOptions options) {
        List<String> words = new ArrayList<>(List.of("irmill", "compile", file, options.flag(BatchOption.OPT)));
        words.add(options.usesToolchain() ? options.flag(BatchOption.TOOLCHAIN) : "--local");
        words.add(options.flag(BatchOption.EMIT));
        options.refinements().forEach(option -> words.add(options.flag(option)));
        return words.stream().map(ShellWords::quote).collect(Collectors.joining(" "));
    }
}
