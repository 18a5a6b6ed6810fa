package dev.irmill.results.query;

import dev.irmill.pipeline.api.FunctionItem;
import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.api.Page;
import dev.irmill.pipeline.blame.ModuleTrails;
import dev.irmill.pipeline.summary.Figure;
import dev.irmill.pipeline.summary.Trail;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.stereotype.Repository;

/** Finds functions. They have no rows: the index finds the modules, whose trails then tell which functions match. */
@Repository
public class FunctionSearch {
    /** Parts of a filter can hold for many modules and for none of their functions. The page then ends early. */
    private static final int MOST_MODULES_PER_PAGE = 2_000;

    /** Where the index cannot help, few of the modules that are read will match. */
    private static final int MODULES_PER_SCAN = 250;

    private final ModuleSearch modules;
    private final TrailStore trails;

    FunctionSearch(ModuleSearch modules, TrailStore trails) {
        this.modules = modules;
        this.trails = trails;
    }

    /** A cursor here is a module's place, and how many of its functions earlier pages gave. */
    Page<FunctionItem> page(Filter filter, Paging paging) {
        long[] cursor = paging.cursor(3);
        ModuleSearch.Position after =
                cursor == null ? null : new ModuleSearch.Position(cursor[0], cursor[1]).justBefore(filter);
        int size = paging.size();
        List<FunctionItem> items = new ArrayList<>();
        int visited = 0;
        int step = filter.needsTrails() ? MODULES_PER_SCAN : size + 1;
        while (true) {
            List<StoredModule> found = modules.find(filter, after, step);
            TrailStore.Fetched fetched = trails.fetch(found);
            for (StoredModule module : found) {
                if (++visited > MOST_MODULES_PER_PAGE) {
                    return new Page<>(items, module.cursor() + ".0");
                }
                List<FunctionItem> matches = matching(filter, module.item(), fetched.of(module));
                long given = cursor != null && cursor[1] == module.item().id() ? cursor[2] : 0;
                for (int index = (int) Math.min(given, matches.size()); index < matches.size(); index++) {
                    if (items.size() == size) {
                        return new Page<>(items, module.cursor() + "." + index);
                    }
                    items.add(matches.get(index));
                }
                after = ModuleSearch.Position.of(module);
            }
            if (found.size() < step) {
                return new Page<>(items, null);
            }
        }
    }

    /** A page of the modules that match. If their trails must tell, it can end early too. */
    Page<StoredModule> pageOfModules(Filter filter, Paging paging, boolean eitherForm) {
        if (!filter.needsTrails()) {
            return modules.page(filter, paging, eitherForm);
        }
        Page<StoredModule> scanned = modules.page(filter, new Paging(Paging.MAX_LIMIT, paging.after()), eitherForm);
        Page<StoredModule> page = paging.trim(confirm(filter, scanned.items()), StoredModule::cursor);
        return page.next() == null ? new Page<>(page.items(), scanned.next()) : page;
    }

    /** Those of the modules that the index let through which do match. */
    public List<StoredModule> confirm(Filter filter, List<StoredModule> among) {
        if (!filter.needsTrails()) {
            return among;
        }
        Set<Long> having = new HashSet<>();
        forEach(filter, among, function -> having.add(function.moduleId()));
        return among.stream()
                .filter(module -> having.contains(module.item().id()))
                .toList();
    }

    /** Visits the matching functions of these modules. */
    public void forEach(Filter filter, List<StoredModule> among, Consumer<FunctionItem> visitor) {
        TrailStore.Fetched fetched = trails.fetch(among);
        for (StoredModule module : among) {
            matching(filter, module.item(), fetched.of(module)).forEach(visitor);
        }
    }

    private static List<FunctionItem> matching(Filter filter, ModuleItem module, ModuleTrails trails) {
        List<FunctionItem> matches = new ArrayList<>();
        for (Trail trail : trails.middle().values()) {
            if (trail.isFunction() && filter.admitsFunction(trail.function())) {
                FunctionItem item =
                        FunctionItem.of(module, trail, trails.backEnd().get(trail.function()));
                if (matches(filter, item)) {
                    matches.add(item);
                }
            }
        }
        return matches;
    }

    private static boolean matches(Filter filter, FunctionItem item) {
        long spills = item.figures().orZero(Figure.SPILLS);
        return (filter.pass() == null || item.passes().contains(filter.pass()))
                && filter.admitsRules(item.rules().keySet())
                && (!filter.wantsSpills() || spills > 0);
    }
}
