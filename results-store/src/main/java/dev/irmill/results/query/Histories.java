package dev.irmill.results.query;

import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.FunctionItem;
import dev.irmill.pipeline.api.HistoryPoint;
import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.api.Page;
import dev.irmill.pipeline.summary.Figure;
import dev.irmill.pipeline.summary.Figures;
import dev.irmill.results.batch.Batches;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Repository;

/** Follows a module or a function through the batches. */
@Repository
class Histories {
    private final Batches batches;
    private final FunctionSearch functions;

    Histories(Batches batches, FunctionSearch functions) {
        this.batches = batches;
        this.functions = functions;
    }

    /** A module that failed has no functions to be found by, so where one is named it is listed by its name alone. */
    Page<HistoryPoint> page(Filter filter, Paging paging) {
        String function = filter.function();
        Filter byModule = filter.module() == null ? filter : filter.withFunction(null);
        Page<StoredModule> page = functions.pageOfModules(byModule, paging, true);
        Map<Long, List<FunctionItem>> found = new HashMap<>();
        if (function != null) {
            Filter candidates = filter.module() == null ? filter : filter.matching(Filter.PART);
            functions.forEach(
                    candidates,
                    page.items(),
                    item -> found.computeIfAbsent(item.moduleId(), id -> new ArrayList<>())
                            .add(item));
        }
        Map<Long, Batch> batchesById = batches.get(
                page.items().stream().map(module -> module.item().batch()).collect(Collectors.toSet()));
        List<HistoryPoint> points = new ArrayList<>();
        for (StoredModule module : page.items()) {
            Batch batch = batchesById.get(module.item().batch());
            if (batch != null) {
                addPoints(filter, module, found.getOrDefault(module.item().id(), List.of()), batch.options(), points);
            }
        }
        return new Page<>(points, page.next());
    }

    private static void addPoints(
            Filter filter,
            StoredModule module,
            List<FunctionItem> candidates,
            CompileOptions options,
            List<HistoryPoint> points) {
        String function = filter.function();
        StoredModule.Result middle = module.middle();
        if (function == null || middle == null) {
            String digest = middle == null ? null : HexFormat.of().toHexDigits(middle.digest());
            points.add(point(module.item(), function, digest, module.item().figures(), options, false));
            return;
        }
        List<String> names = candidates.stream().map(FunctionItem::function).toList();
        List<String> meant = filter.isByParts(Filter.FUNCTION) ? names : NameMatch.meant(function, names);
        for (FunctionItem item : candidates) {
            if (meant.contains(item.function())) {
                Figures figures = Figures.of(figure -> item.deleted() && figure == Figure.INSTRUCTIONS
                        ? null
                        : item.figures().get(figure));
                points.add(point(module.item(), item.function(), item.fingerprint(), figures, options, item.deleted()));
            }
        }
    }

    private static HistoryPoint point(
            ModuleItem module,
            @Nullable String function,
            @Nullable String fingerprint,
            @Nullable Figures figures,
            CompileOptions options,
            boolean deleted) {
        return new HistoryPoint(
                module.batch(),
                module.label(),
                module.createdAt(),
                module.id(),
                module.name(),
                function,
                module.state(),
                module.build(),
                fingerprint,
                figures,
                options,
                deleted);
    }
}
