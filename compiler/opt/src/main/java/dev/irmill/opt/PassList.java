package dev.irmill.opt;

import dev.irmill.ir.IrModule;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The passes to run, in order. {@link #toString()} spells the list so that {@link #parse} gives it back. */
public final class PassList {
    private static final int MAX_PASSES = 1_000;

    /** LLVM's adaptors, which a flat list has no use for. */
    private static final Pattern ADAPTOR =
            Pattern.compile("\\b(module|cgscc|function|loop|loop-mssa)(<[^<>]*>)?\\(|\\)");

    private static final Pattern COMMA_BETWEEN_PASSES = Pattern.compile(",(?![^<>]*>)");
    private static final Pattern LEVEL = Pattern.compile("default<O([0-3sz])>");

    /** The passes that a back end needs to have run. It runs them itself where a list has left them out. */
    public static final PassList LOWERING = new PassList(Passes.LOWERING, "");

    private final List<Pass> passes;

    private final String processor;

    private PassList(List<Pass> passes, String processor) {
        this.passes = List.copyOf(passes);
        this.processor = processor;
    }

    /** The list for {@code -O0} to {@code -O3}. */
    public static PassList level(int level) {
        Level known = Level.labelled(Integer.toString(level));
        if (known == null) {
            throw new IllegalArgumentException("the optimization level is 0, 1, 2 or 3, not " + level);
        }
        return of(known);
    }

    public static PassList of(Level level) {
        return new PassList(Levels.passesOf(level), "").markingFor(level);
    }

    /**
     * Reads names separated by commas. {@code default<O2>} stands for its passes. LLVM's adaptors, such as
     * {@code function(...)}, mean nothing, and nor do a pass's {@code <options>} unless it has a row for them.
     */
    public static PassList parse(String text) {
        String expanded = LEVEL.matcher(text)
                .replaceAll(match -> of(Objects.requireNonNull(Level.labelled(match.group(1))))
                        .toString());
        List<Pass> passes = new ArrayList<>();
        for (String word : COMMA_BETWEEN_PASSES.split(ADAPTOR.matcher(expanded).replaceAll(""), -1)) {
            if (!word.isBlank()) {
                passes.add(Passes.spelled(word.strip()));
            }
        }
        if (passes.size() > MAX_PASSES) {
            throw new IllegalArgumentException("a pass list holds at most " + MAX_PASSES + " passes");
        }
        return new PassList(passes, "");
    }

    /** The same passes, after one that marks each function for size if the level is one for size. */
    public PassList markingFor(Level level) {
        if (!level.isForSize()) {
            return this;
        }
        Pass marking = level == Level.OS ? Passes.PREFER_SIZE : Passes.MINIMIZE_SIZE;
        return new PassList(Stream.concat(Stream.of(marking), passes.stream()).toList(), processor);
    }

    /** The same passes, with the costs of this processor in functions that name none. */
    public PassList forProcessor(String name) {
        return new PassList(passes, name);
    }

    String processor() {
        return processor;
    }

    /** The names in order, with their options. A log entry's step is a position in this list, counted from 1. */
    public List<String> names() {
        return passes.stream().map(Pass::spelling).toList();
    }

    /** Whether a pass may change internal functions and variables to suit all their uses. */
    public boolean changesWholeModule() {
        return passes.stream().anyMatch(pass -> pass.scope() == Pass.Scope.MODULE);
    }

    /** Whether any pass may have work in the module. */
    public boolean concerns(IrModule module) {
        return !stepsFor(module).isEmpty();
    }

    List<Step> stepsFor(IrModule module) {
        List<Step> steps = new ArrayList<>();
        int round = 0;
        for (int i = 0; i < passes.size(); i++) {
            Pass pass = passes.get(i);
            round += i > 0 && passes.get(i - 1).isCleanup() && !pass.isCleanup() ? 1 : 0;
            if (pass.concerns().test(module)) {
                steps.add(new Step(i + 1, pass, round));
            }
        }
        return steps;
    }

    @Override
    public String toString() {
        return String.join(",", names());
    }
}
