package dev.irmill.pipeline.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.irmill.pipeline.demangle.Demangler;
import dev.irmill.pipeline.summary.Figures;
import dev.irmill.pipeline.summary.Trail;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One function of one module of one batch.
 *
 * @param deleted whether a pass removed it, as the inliner does after the last call
 * @param fingerprint of its optimized IR; null if it was deleted
 * @param passes those that changed it, in order
 * @param rules how often each rule fired on it
 */
public record FunctionItem(
        long batch,
        String label,
        Instant createdAt,
        long moduleId,
        String module,
        String function,
        boolean deleted,
        @Nullable String fingerprint,
        Figures figures,
        List<String> passes,
        Map<String, Integer> rules) {

    /** The function's name as its language writes it. */
    @JsonProperty
    public String demangled() {
        return Demangler.demangle(function);
    }

    public static FunctionItem of(ModuleItem module, Trail middle, @Nullable Trail backEnd) {
        Set<String> passes = new LinkedHashSet<>();
        SortedMap<String, Integer> rules = new TreeMap<>();
        for (Trail trail : backEnd == null ? List.of(middle) : List.of(middle, backEnd)) {
            for (Trail.Step step : trail.steps()) {
                if (!step.isInput()) {
                    passes.add(step.pass());
                    step.rules().forEach((rule, count) -> rules.merge(rule, count, Integer::sum));
                }
            }
        }
        boolean deleted = middle.deletion() != null;
        return new FunctionItem(
                module.batch(),
                module.label(),
                module.createdAt(),
                module.id(),
                module.name(),
                middle.function(),
                deleted,
                deleted ? null : HexFormat.of().toHexDigits(middle.last().fingerprint()),
                Figures.ofFunction(middle, backEnd),
                List.copyOf(passes),
                rules);
    }
}
