package dev.irmill.pipeline.worker;

import dev.irmill.ir.Job;
import dev.irmill.pipeline.worker.Assignment.Done;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One turn on a core: a module, and as many of those behind it as can be started within a moment.
 *
 * <p>A small module takes about as long as waking the thread that compiles it and the one that watches, and each change
 * of stage empties the processor's caches. So the compiling thread goes on by itself while all is well. Whatever is slow
 * or fails is the stint's last module, which the watcher deals with as if it had run alone.
 */
final class Stint {
    private static final long LENGTH_NANOS = Duration.ofMillis(50).toNanos();

    private final Queue<Assignment> behind;
    private final BiConsumer<Assignment, Done> passOn;
    private Assignment current;
    private @Nullable Job job;
    private boolean closed;

    /**
     * The queue and the consumer are used on the compiling thread, and never after {@link #close}.
     *
     * @param passOn takes what came of each module but the last
     */
    Stint(Assignment first, Queue<Assignment> behind, BiConsumer<Assignment, Done> passOn) {
        this.current = first;
        this.behind = behind;
        this.passOn = passOn;
    }

    /** For that module and no other. */
    static Stint of(Assignment work) {
        return new Stint(work, new ArrayDeque<>(), (unused, done) -> {});
    }

    synchronized Assignment current() {
        return current;
    }

    /** That of the current module. */
    synchronized Job job() {
        return Objects.requireNonNull(job);
    }

    /** Starts the first module's clock. */
    synchronized void begin(Job first) {
        job = first;
    }

    /** Returns what came of the last module. */
    Done run(Supplier<Job> jobs) {
        long end = System.nanoTime() + LENGTH_NANOS;
        while (true) {
            Done done = current().run(job());
            if (done.failure() != null || System.nanoTime() - end >= 0 || !advance(done, jobs)) {
                return done;
            }
        }
    }

    private synchronized boolean advance(Done done, Supplier<Job> jobs) {
        if (closed || behind.isEmpty()) {
            return false;
        }
        passOn.accept(current, done);
        current = behind.remove();
        job = jobs.get();
        return true;
    }

    /** Makes the current module the last. */
    synchronized void close() {
        closed = true;
    }
}
