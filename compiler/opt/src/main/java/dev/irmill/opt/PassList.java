package dev.irmill.opt;

import dev.irmill.ir.IrModule;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The passes to run, in order. {@link #toString()} spells the list so that {@link #parse} gives it back. */
public final class PassList {
    private static final int MAX_PASSES = 1_000;

    /** LLVM's adaptors and a pass's options, which a flat list has no use for. */
    private static final Pattern DECORATION =
            Pattern.compile("<[^<>]*>|\\b(module|cgscc|function|loop|loop-mssa)\\(|\\)");

    private static final Pattern LEVEL = Pattern.compile("default<O([0-2])>");

    /** The passes that a back end needs to have run. It runs them itself where a list has left them out. */
    public static final PassList LOWERING = new PassList(Passes.LOWERING);

    private final List<Pass> passes;

    private PassList(List<Pass> passes) {
        this.passes = List.copyOf(passes);
    }

    /** The list for {@code -O0}, {@code -O1} or {@code -O2}. */
    public static PassList level(int level) {
        return switch (level) {
            case 0 -> new PassList(List.of());
            case 1 -> new PassList(Passes.O1);
            case 2 -> new PassList(Passes.O2);
            default -> throw new IllegalArgumentException("the optimization level is 0, 1 or 2, not " + level);
        };
    }

    /**
     * Reads names separated by commas. {@code default<O2>} stands for its passes; LLVM's adaptors, such as
     * {@code function(...)}, and a pass's {@code <options>} are accepted and mean nothing.
     */
    public static PassList parse(String text) {
        String expanded = LEVEL.matcher(text)
                .replaceAll(match -> level(Integer.parseInt(match.group(1))).toString());
        List<Pass> passes = new ArrayList<>();
        for (String word : DECORATION.matcher(expanded).replaceAll("").split(",", -1)) {
            if (!word.isBlank()) {
                passes.add(Passes.named(word.strip()));
            }
        }
        if (passes.size() > MAX_PASSES) {
            throw new IllegalArgumentException("a pass list holds at most " + MAX_PASSES + " passes");
        }
        return new PassList(passes);
    }

    /** The names in order. A log entry's step is a position in this list, counted from 1. */
    public List<String> names() {
        return passes.stream().map(Pass::name).toList();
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
        for (int i = 0; i < passes.size(); i++) {
            if (passes.get(i).concerns().test(module)) {
                steps.add(new Step(i + 1, passes.get(i)));
            }
        }
        return steps;
    }

    @Override
    public String toString() {
        return String.join(",", names());
    }
}
