package dev.irmill.results.query;

import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.blob.Hash;
import org.jspecify.annotations.Nullable;

/**
 * A module with what leads to its details.
 *
 * @param source null if it was too large to store
 * @param passList the mid-level passes that it went through
 *
 */
public record StoredModule(
        ModuleItem item,
        @Nullable Hash source,
        String passList,

        @Nullable Result middle,
        @Nullable Result backEnd) {

    /**
     * A row of {@code stage_result}.
     *
     * @param digest see {@link dev.irmill.pipeline.summary.LogSummary}
     */
    public record Result(
            long id,
            String build,
            long digest,
            @Nullable Hash object,
            @Nullable Hash ir) {}

    String cursor() {
        return item.batch() + "." + item.id();
    }
}
