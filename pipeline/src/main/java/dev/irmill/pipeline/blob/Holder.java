package dev.irmill.pipeline.blob;

import java.time.Duration;
import java.util.List;

/** What blobs are kept for. They go when the last of their holders has ended. */
public sealed interface Holder {
    /** Ends when the batch is deleted. */
    record Batch(long id) implements Holder {}

    /** Ends with its row of {@code upload}, unless a batch has taken its place. */
    record Upload(long id) implements Holder {}

    /** Ends when none of the modules is pending. */
    record Pending(List<Long> modules) implements Holder {}

    /** Ends so long after the blobs were stored. */
    record Lease(Duration length) implements Holder {}
}
