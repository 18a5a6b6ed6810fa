package dev.irmill.results.query;

import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.blob.Hash;
import org.jspecify.annotations.Nullable;

/**
 * A module with what leads to its details.
 *
 * @param source null if it was too large to store
 * @param passList the mid-level passes that it went through
 * @param unread whether a toolchain made IR that irmill could not read, so that no function is known
 */
public record StoredModule(
        ModuleItem item,
        @Nullable Hash source,
        String passList,
        boolean unread,
        @Nullable Result middle,
        @Nullable Result backEnd) {

    /**
     * A row of {@code stage_result}.
     *
     * @param digest see {@link dev.irmill.pipeline.summary.LogSummary}, also for the input's digest
     */
    public record Result(
            long id,
            String build,
            long digest,
            @Nullable Hash object,
            @Nullable Hash ir,
            long inputDigest) {}

    String cursor() {
        return item.batch() + "." + item.id();
    }
}
