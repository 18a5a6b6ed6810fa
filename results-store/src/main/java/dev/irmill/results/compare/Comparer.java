package dev.irmill.results.compare;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.results.query.ModuleSearch;
import dev.irmill.results.query.TrailStore;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import org.springframework.stereotype.Service;
import org.springframework.util.ConcurrentLruCache;

/** Compares batches, and keeps the last few comparisons for paging. */
@Service
class Comparer {
    /** Each thread holds a connection for half its time, and other requests need some too. */
    private static final int THREADS = 4;

    /** Enough for a few people paging through their comparisons at once. */
    private static final int REMEMBERED = 4;

    private final ForkJoinPool threads = new ForkJoinPool(THREADS);
    private final ConcurrentLruCache<BatchPair, Differences> recent;

    /** Parallel streams run in the pool of their thread. The common one has too few threads to wait for a database. */
    Comparer(ComparedRows rows, ModuleSearch modules, TrailStore trails, BlobStore blobs, ChangeDetails details) {
        this.recent = new ConcurrentLruCache<>(REMEMBERED, batches -> {
            BatchWalk walk = new BatchWalk(batches, rows, modules, new ModuleComparer(batches, rows, trails, blobs));
            return threads.invoke(ForkJoinTask.adapt(() -> walk.run(details)));
        });
    }

    Differences compare(Batch base, Batch head) {
        return recent.get(BatchPair.of(base, head));
    }
}
