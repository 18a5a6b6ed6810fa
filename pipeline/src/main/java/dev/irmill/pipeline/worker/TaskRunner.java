package dev.irmill.pipeline.worker;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.Job;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.stage.CompileThreads;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.worker.Admission.Sharing;
import dev.irmill.pipeline.worker.Assignment.Done;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.dao.DataAccessException;

/** Runs a stage on one module under watch, so that whatever the module does to the stage fails that module alone. */
final class TaskRunner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TaskRunner.class);

    /** After so long, a module counts as slow. */
    private static final Duration SLOW = Duration.ofSeconds(2);

    /** How long past its deadline a stage may take to notice, before its thread is given up. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    /** Workers also die for other reasons, but hardly so often during one module. */
    private static final int FATAL_DEATHS = 3;

    private final int cores;
    private final Duration timeout;
    private final Admission admission;
    private final Attempts attempts;
    private final StageMetrics metrics;
    private final ExecutorService threads = Executors.newCachedThreadPool(new CompileThreads());

    TaskRunner(WorkerProperties properties, Duration timeout, Attempts attempts, StageMetrics metrics) {
        this.cores = properties.threads();
        this.timeout = timeout;
        this.admission = new Admission(properties.threads(), properties.memory().toBytes());
        this.attempts = attempts;
        this.metrics = metrics;
    }

    Admission admission() {
        return admission;
    }

    StageMetrics metrics() {
        return metrics;
    }

    /**
     * Waits for the stint's turn, runs it, and returns what came of the module that is then its current one.
     *
     * @param whenSlow called on this thread if the stage is still running after {@link #SLOW}
     */
    Done run(Stint stint, Sharing sharing, Runnable whenSlow) throws InterruptedException {
        try {
            Done done = admitAndRun(stint, sharing, whenSlow);
            count(stint.current(), done);
            return done;
        } catch (CompileException e) {
            return recover(stint.current(), e, sharing, whenSlow);
        }
    }

    private Done recover(Assignment work, CompileException e, Sharing sharing, Runnable whenSlow)
            throws InterruptedException {
        if (e.getCause() instanceof OutOfMemoryError && sharing != Sharing.ALONE) {
            // It may have been a neighbour that filled the heap.
            return run(Stint.of(work), Sharing.ALONE, whenSlow);
        }
        if (e.getCause() instanceof DataAccessException) {
            return run(Stint.of(work.withInputFetched()), sharing, whenSlow);
        }
        if (e.kind() == FailureKind.INTERNAL_ERROR) {
            try (MDC.MDCCloseable unused = logAbout(work)) {
                LOG.warn("{}", e.getMessage(), e.getCause());
            }
        }
        Done done = Done.failed(Failure.of(e));
        count(work, done);
        return done;
    }

    private static MDC.MDCCloseable logAbout(Assignment work) {
        return MDC.putCloseable("module", Long.toString(work.task().module()));
    }

    /** Tells the metrics and the log how a module fared. */
    void count(Assignment work, Done done) {
        if (done.result() != null) {
            metrics.ran(work.stage(), done.result().nanos());
        }
        if (done.failure() != null) {
            try (MDC.MDCCloseable unused = logAbout(work)) {
                LOG.info(
                        "Failed in {}: {}",
                        work.stage().kind().label(),
                        done.failure().message());
            }
            metrics.failed(work.stage(), done.failure());
        }
    }

    private Done admitAndRun(Stint stint, Sharing sharing, Runnable whenSlow) throws InterruptedException {
        if (sharing != Sharing.SMALL) {
            stint.close();
        }
        Assignment work = stint.current();
        refuseIfBeyondHeap(work);
        StageKind stage = work.stage().kind();
        try (Admission.Ticket ticket = admission.ask(sharing, Footprint.atWork(work.task()), stage.ordinal())) {
            ticket.await();
            if (sharing != Sharing.ALONE) {
                return watch(stint, whenSlow);
            }
            long module = work.task().module();
            if (attempts.begin(module, stage) >= FATAL_DEATHS) {
                String message = "internal error in %s: %d workers died while each ran this module and no other"
                        .formatted(stage.label(), FATAL_DEATHS);
                throw new CompileException(FailureKind.INTERNAL_ERROR, message, null, null);
            }
            try {
                return watch(stint, whenSlow);
            } finally {
                attempts.end(module, stage);
            }
        }
    }

    /** Filling the heap to learn what is plain beforehand would put the process's other threads at risk. */
    private static void refuseIfBeyondHeap(Assignment work) {
        long needed = Footprint.atRest(work.task());
        long heap = Runtime.getRuntime().maxMemory();
        if (needed > heap) {
            throw CompileException.limit("the module needs more than %d MB of heap, and the %s worker has %d MB"
                    .formatted(needed >> 20, work.stage().kind().label(), heap >> 20));
        }
    }

    private Job newJob() {
        return new Job(timeout, this::helpIfIdle, cores);
    }

    private Done watch(Stint stint, Runnable whenSlow) throws InterruptedException {
        String stage = stint.current().stage().kind().label();
        stint.begin(newJob());
        Future<Done> running = threads.submit(() -> stint.run(this::newJob));
        Runnable stop = () -> stint.job().stop(HeapWatch.failureOf(stage));
        try (HeapWatch.Alarm unused = HeapWatch.INSTANCE.set(stop)) {
            try {
                return running.get(SLOW.toNanos(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException slow) {
                stint.close();
                whenSlow.run();
                return awaitInTime(running, stint.job());
            }
        } catch (TimeoutException stuck) {
            try (MDC.MDCCloseable unused = logAbout(stint.current())) {
                LOG.error("Giving up a thread of {} that ignores its deadline; a restart frees it", stage);
            }
            stint.job().poll();
            throw new IllegalStateException("the deadline has passed", stuck);
        } catch (ExecutionException e) {
            throw CompileException.during(stage, null, Objects.requireNonNullElse(e.getCause(), e));
        } finally {
            stint.close();
            running.cancel(true);
        }
    }

    /** A wait can end with time still left, if the process stood still during it. */
    private static Done awaitInTime(Future<Done> running, Job job)
            throws InterruptedException, ExecutionException, TimeoutException {
        while (true) {
            try {
                return running.get(job.timeLeft().plus(GRACE).toNanos(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException e) {
                if (job.timeLeft().isZero()) {
                    throw e;
                }
            }
        }
    }

    /** A job's helper is dropped if every core is busy: its share then falls to the job's own thread. */
    private void helpIfIdle(Runnable share) {
        if (admission.borrowCore()) {
            threads.execute(() -> {
                try {
                    share.run();
                } finally {
                    admission.returnCore();
                }
            });
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
