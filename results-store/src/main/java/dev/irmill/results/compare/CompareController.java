package dev.irmill.results.compare;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.Page;
import dev.irmill.results.batch.Batches;
import dev.irmill.results.query.Filter;
import dev.irmill.results.query.Paging;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The route that compares two batches. */
@RestController
class CompareController {
    /**
     * A page of a comparison. Filters and paging narrow its items alone.
     *
     * @param functionsDiffering in all, whatever the filters
     */
    record Answer(
            Batch base,
            Batch head,
            Map<String, Comparison.Total> totals,
            Comparison.Modules modules,
            int functionsDiffering,
            List<ChangeGroup> groups,
            List<String> notes,
            List<FunctionChange> items,
            @Nullable String next) {}

    private final Batches batches;
    private final Comparer comparer;

    CompareController(Batches batches, Comparer comparer) {
        this.batches = batches;
        this.comparer = comparer;
    }

    @GetMapping("/api/v1/compare")
    Answer compare(@RequestParam long base, @RequestParam long head, Filter filter, Paging paging) {
        Batch baseBatch = batches.get(base);
        Batch headBatch = batches.get(head);
        Comparison comparison = comparer.compare(baseBatch, headBatch);
        // A batch that was deleted meanwhile would seem to have fewer modules.
        batches.requireAll(Set.copyOf(List.of(base, head)));
        Page<FunctionChange> page = paging.slice(comparison.select(filter));
        return new Answer(
                baseBatch,
                headBatch,
                comparison.totals(),
                comparison.modules(),
                comparison.changes().size(),
                comparison.groups(),
                comparison.notes(),
                page.items(),
                page.next());
    }
}
