package dev.irmill.results.query;

import dev.irmill.pipeline.summary.Figures;
import dev.irmill.pipeline.summary.Trail;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The trails of one module's functions, by name and in the order of the log.
 *
 * @param backEnd empty if no back end ran
 */
public record ModuleTrails(Map<String, Trail> middle, Map<String, Trail> backEnd) {
    public static ModuleTrails of(List<Trail> middle, List<Trail> backEnd) {
        return new ModuleTrails(byName(middle), byName(backEnd));
    }

    private static Map<String, Trail> byName(List<Trail> trails) {
        Map<String, Trail> named = new LinkedHashMap<>(trails.size() * 2);
        trails.forEach(trail -> named.put(trail.function(), trail));
        return named;
    }

    /** The function's trail through the mid-end; null if the module never had it, or a pass deleted it. */
    public @Nullable Trail survivor(String function) {
        Trail trail = middle.get(function);
        return trail == null || !trail.isFunction() || trail.deletion() != null ? null : trail;
    }

    /** Null if the function is no {@link #survivor}. */
    public @Nullable Figures figuresOf(String function) {
        Trail trail = survivor(function);
        return trail == null ? null : Figures.ofFunction(trail, backEnd.get(function));
    }
}
