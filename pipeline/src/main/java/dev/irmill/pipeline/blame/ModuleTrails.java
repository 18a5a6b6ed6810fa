package dev.irmill.pipeline.blame;

import dev.irmill.ir.Names;
import dev.irmill.pipeline.summary.Figures;
import dev.irmill.pipeline.summary.Trail;
import java.util.Comparator;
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
    /** Starts a name that is its own symbol. */
    private static final String AS_IT_STANDS = "\1";

    public static ModuleTrails of(List<Trail> middle, List<Trail> backEnd) {
        ModuleTrails trails = new ModuleTrails(byName(middle), new LinkedHashMap<>(backEnd.size() * 2));
        backEnd.forEach(trail -> trails.backEnd.put(trails.nameInMiddle(trail.function()), trail));
        return trails;
    }

    /** A back end numbers the unnamed functions that are left anew, and a toolchain's knows only the symbols. */
    private String nameInMiddle(String name) {
        int place = Names.placeOfUnnamed(name);
        if (place >= 0) {
            List<String> unnamed = unnamedSurvivors();
            return place < unnamed.size() ? unnamed.get(place) : name;
        }
        return middle.containsKey(name) || !middle.containsKey(AS_IT_STANDS + name) ? name : AS_IT_STANDS + name;
    }

    /** The functions without a name that no pass deleted, in the order in which they stand in the module. */
    public List<String> unnamedSurvivors() {
        return middle.keySet().stream()
                .filter(name -> Names.placeOfUnnamed(name) >= 0 && survivor(name) != null)
                .sorted(Comparator.comparingInt(Names::placeOfUnnamed))
                .toList();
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
