package dev.irmill.results.compare;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.api.FunctionChange;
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

    CompareController(Batches batches, Comparer comparer) {
        this.batches = batches;
        this.comparer = comparer;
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
        Differences found = comparer.compare(baseBatch, headBatch);
        // A batch that was deleted meanwhile would seem to have fewer modules.
        batches.requireAll(Set.copyOf(List.of(base, head)));
        Page<FunctionChange> page = paging.slice(found.select(filter));
        return new Comparison(
                baseBatch,
                headBatch,
                found.totals(),
                found.modules(),
                found.changes().size(),
                found.groups(),
                found.notes(),
                page.items(),
                page.next());
    }
}
