package dev.irmill.results.compare;

import dev.irmill.pipeline.summary.Trail;
import dev.irmill.results.query.Figures;
import dev.irmill.results.query.ModuleTrails;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A function that differs between two batches.
 *
 * @param firstDifferingPass a pass's name, {@code input} or {@code ambiguous}
 * @param rule the rule of that pass whose count differs most
 * @param via the inlined callee in which the change began
 * @param surfacedIn the pass after which the function's own fingerprints part, if the cause lies outside it
 * @param candidates the possible causes of an ambiguous difference
 * @param base null if the function is not in the base batch's output; likewise {@code head}
 */
public record FunctionChange(
        String module,
        String function,
        String firstDifferingPass,
        @Nullable String rule,
        @Nullable String via,
        @Nullable String surfacedIn,
        List<String> candidates,
        long instructionsDelta,
        long codeSizeDelta,
        @Nullable Figures base,
        @Nullable Figures head) {

    FunctionChange(
            String module,
            String function,
            Verdict verdict,
            long instructionsDelta,
            long codeSizeDelta,
            @Nullable Figures base,
            @Nullable Figures head) {
        this(
                module,
                function,
                verdict.pass(),
                verdict.rule(),
                verdict.via(),
                verdict.surfacedIn(),
                verdict.candidates(),
                instructionsDelta,
                codeSizeDelta,
                base,
                head);
    }

    static FunctionChange of(String module, String function, Verdict verdict, ModuleTrails base, ModuleTrails head) {
        Figures before = figuresOf(function, base);
        Figures after = figuresOf(function, head);
        boolean bothCompiled = !base.backEnd().isEmpty() && !head.backEnd().isEmpty();
        return new FunctionChange(
                module,
                function,
                verdict,
                instructions(after) - instructions(before),
                bothCompiled ? codeSize(after) - codeSize(before) : 0,
                before,
                after);
    }

    Verdict verdict() {
        return new Verdict(firstDifferingPass, rule, via, surfacedIn, candidates);
    }

    /** How much there is to read in its diff. A function that exists on one side only makes a poor example. */
    long sizeAsExample() {
        return base == null || head == null ? Long.MAX_VALUE : base.instructions() + head.instructions();
    }

    private static @Nullable Figures figuresOf(String function, ModuleTrails module) {
        Trail trail = module.survivor(function);
        return trail == null ? null : Figures.of(trail, module.backEnd().get(function));
    }

    private static long instructions(@Nullable Figures figures) {
        return figures == null ? 0 : figures.instructions();
    }

    private static long codeSize(@Nullable Figures figures) {
        return figures == null ? 0 : Objects.requireNonNullElse(figures.codeSize(), 0L);
    }
}
