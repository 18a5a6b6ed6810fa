package dev.irmill.results.compare;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.api.GlobalChange;
import dev.irmill.pipeline.api.Page;
import dev.irmill.results.batch.Batches;
import dev.irmill.results.query.Paging;
import java.util.List;
import java.util.Set;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The route that compares two batches. */
@RestController
class CompareController {

    private final Batches batches;
    private final Comparer comparer;
    private final ChangeDetails details;

    CompareController(Batches batches, Comparer comparer, ChangeDetails details) {
        this.batches = batches;
        this.comparer = comparer;
        this.details = details;
    }

    /**
     * What differs between two batches, and which pass did it.
     *
     * @param base a batch's id, as is head
     */
    @GetMapping("/api/v1/compare")
    Comparison compareBatches(@RequestParam long base, @RequestParam long head, ChangeFilter filter, Paging paging) {
        Batch baseBatch = batches.get(base);
        Batch headBatch = batches.get(head);
        Differences found = compare(baseBatch, headBatch);
        Tally tally = found.tally();
        Page<Change> page = paging.slice(found.select(filter));
        return new Comparison(
                baseBatch,
                headBatch,
                tally.totals(),
                tally.modules(),
                tally.changes().size(),
                found.groups(),
                found.notes(),
                details.of(page.items()),
                page.next(),
                tally.globals().size(),
                new Paging(paging.limit(), null)
                        .slice(found.selectGlobals(filter))
                        .items(),
                tally.counters().differing(),
                tally.counters().costs());
    }

    /**
     * The variables, aliases, declarations, settings and functions' properties that differ, by module.
     *
     * @param base a batch's id, as is head
     */
    @GetMapping("/api/v1/compare/globals")
    Page<GlobalChange> compareGlobals(
            @RequestParam long base, @RequestParam long head, ChangeFilter filter, Paging paging) {
        return paging.slice(compare(batches.get(base), batches.get(head)).selectGlobals(filter));
    }

    private Differences compare(Batch base, Batch head) {
        Differences found = comparer.compare(base, head);
        // A batch that was deleted meanwhile would seem to have fewer modules.
        batches.requireAll(Set.copyOf(List.of(base.id(), head.id())));
        return found;
    }
}
