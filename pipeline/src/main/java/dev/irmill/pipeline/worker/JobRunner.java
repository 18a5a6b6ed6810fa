package dev.irmill.pipeline.worker;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.Job;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.bus.Parcel;
import dev.irmill.pipeline.job.JobHandler;
import dev.irmill.pipeline.job.JobOrder;
import dev.irmill.pipeline.job.JobTable;
import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.stage.CompileThreads;
import dev.irmill.pipeline.worker.Admission.Sharing;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;

/** Does jobs in the order of their announcements, within the cores and the memory that modules also draw on. */
final class JobRunner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JobRunner.class);
    private static final long RENEWAL_MILLIS = 500;

    /** Somebody is waiting, so a job goes before any module. */
    private static final int PRIORITY = Integer.MAX_VALUE;

    private final List<JobHandler<?, ?>> handlers;
    private final Admission admission;
    private final JobTable table;
    private final BlobStore blobs;
    private final MeterRegistry meters;
    private final Set<UUID> queued = ConcurrentHashMap.newKeySet();
    private final ExecutorService supervisors;
    private final ExecutorService threads = Executors.newCachedThreadPool(new CompileThreads());

    JobRunner(
            List<JobHandler<?, ?>> handlers,
            int cores,
            Admission admission,
            JobTable table,
            BlobStore blobs,
            MeterRegistry meters) {
        this.handlers = handlers;
        this.admission = admission;
        this.table = table;
        this.blobs = blobs;
        this.meters = meters;
        this.supervisors = Executors.newFixedThreadPool(cores, new CompileThreads());
    }

    /** Queues the job if this process can do it. It is taken only when its turn comes, so another worker may be first. */
    void offer(JobOrder order) {
        for (JobHandler<?, ?> handler : handlers) {
            if (handler.handles(order) && queued.add(order.id())) {
                supervisors.execute(() -> tryToRun(order, handler));
            }
        }
    }

    private void tryToRun(JobOrder order, JobHandler<?, ?> handler) {
        try {
            table.take(order.id()).ifPresent(run -> count(order, supervise(order, handler, run)));
        } catch (DataAccessException e) {
            LOG.info("Leaving a job to be announced again: {}", e.getMessage());
        } finally {
            queued.remove(order.id());
        }
    }

    private void count(JobOrder order, String outcome) {
        meters.counter("irmill.jobs", "kind", order.kind(), "outcome", outcome).increment();
    }

    /** Returns the job's outcome. */
    private String supervise(JobOrder order, JobHandler<?, ?> handler, JobTable.Run run) {
        Job job = new Job(order.timeLimit(), Runnable::run, 1);
        Future<byte[]> work = threads.submit(() -> work(order, handler, job));
        try {
            do {
                try {
                    table.answer(run, work.get(RENEWAL_MILLIS, TimeUnit.MILLISECONDS));
                    return "answered";
                } catch (TimeoutException stillRunning) {
                    // The right to it is renewed.
                }
            } while (table.hold(run));
        } catch (ExecutionException e) {
            fail(order, run, Objects.requireNonNullElse(e.getCause(), e));
            return "failed";
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        } finally {
            job.stop(CompileException.limit("the job was cancelled"));
            work.cancel(true);
        }
        return "cancelled";
    }

    private void fail(JobOrder order, JobTable.Run run, Throwable cause) {
        CompileException failure = CompileException.during(order.kind(), null, cause);
        if (failure.kind() == FailureKind.INTERNAL_ERROR) {
            LOG.warn("{}", failure.getMessage(), failure.getCause());
        }
        table.fail(run, Failure.of(failure));
    }

    private byte[] work(JobOrder order, JobHandler<?, ?> handler, Job job) throws InterruptedException {
        Blob input = Outages.get("fetch a job's module", () -> blobs.get(List.of(order.input())))
                .get(order.input());
        if (input == null) {
            throw CompileException.invalid("the module has been deleted");
        }
        long heap = Runtime.getRuntime().maxMemory();
        if (Footprint.atRest(input.size()) > heap) {
            throw CompileException.limit("the module is too large for the worker's heap of " + (heap >> 20) + " MB");
        }
        Sharing sharing = input.size() < Parcel.MAX_WEIGHT ? Sharing.SMALL : Sharing.LARGE;
        Runnable stop = () -> job.stop(HeapWatch.failureOf(order.kind()));
        try (Admission.Ticket ticket = admission.ask(sharing, Footprint.atWork(input.size()), PRIORITY)) {
            ticket.await();
            try (HeapWatch.Alarm unused = HeapWatch.INSTANCE.set(stop)) {
                return handler.answer(order, input.bytes(), job);
            }
        }
    }

    @Override
    public void close() {
        supervisors.shutdownNow();
        threads.shutdownNow();
    }
}
