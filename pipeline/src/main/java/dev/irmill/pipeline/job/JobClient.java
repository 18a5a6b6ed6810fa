package dev.irmill.pipeline.job;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.pipeline.bus.Bus;
import dev.irmill.pipeline.bus.Topics;
import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.service.Roster;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.KafkaException;

/** Has a worker do a job, and waits for its answer. */
public final class JobClient {
    private static final long FIRST_PAUSE_MILLIS = 5;
    private static final long LONGEST_PAUSE_MILLIS = 250;

    /** A worker that has just started, or whose topic was lost, has not heard the announcement before. */
    private static final Duration BETWEEN_ANNOUNCEMENTS = Duration.ofSeconds(1);

    /** The job is not at fault, and may succeed later. */
    public static final class UnavailableException extends RuntimeException {
        private static final long serialVersionUID = 1;

        public UnavailableException(String message) {
            super(message);
        }
    }

    private final JobTable table;
    private final Bus bus;
    private final Roster roster;
    private final long maxAnswerBytes;

    public JobClient(JobTable table, Bus bus, Roster roster, long maxAnswerBytes) {
        this.table = table;
        this.bus = bus;
        this.roster = roster;
        this.maxAnswerBytes = maxAnswerBytes;
    }

    /**
     * Returns the answer. However this ends, the job ends with it.
     *
     * @param timeLimit for the wait and the work together
     * @param isWanted asked now and then, on this thread
     * @throws CompileException if the job fails, or its time is up
     * @throws CancellationException if the answer is no longer wanted
     * @throws UnavailableException if no worker can be asked
     */
    public <Q, A> A ask(JobRequest<Q, A> request, Duration timeLimit, BooleanSupplier isWanted) {
        if (roster.alive(request.toolchain()).stream().noneMatch(worker -> worker.stage() == request.stage())) {
            throw new UnavailableException("no " + request.stage().label() + " worker is running");
        }
        JobOrder order = new JobOrder(
                UUID.randomUUID(),
                request.kind().name(),
                request.stage(),
                request.toolchain(),
                request.input(),
                JobCodec.write(request.question()),
                timeLimit,
                maxAnswerBytes);
        table.add(order.id());
        try {
            return JobCodec.unpack(request.kind(), await(order, isWanted));
        } finally {
            table.remove(order.id());
        }
    }

    private byte[] await(JobOrder order, BooleanSupplier isWanted) {
        long deadline = System.nanoTime() + order.timeLimit().toNanos();
        long nextAnnouncement = System.nanoTime();
        long pause = FIRST_PAUSE_MILLIS;
        while (isWanted.getAsBoolean()) {
            JobTable.State state =
                    table.want(order.id()).orElseThrow(() -> new UnavailableException("the database was restarted"));
            if (state.answer() != null) {
                return state.answer();
            }
            failIfHopeless(order, state, deadline);
            if (!state.held() && System.nanoTime() - nextAnnouncement >= 0) {
                announce(order);
                nextAnnouncement = System.nanoTime() + BETWEEN_ANNOUNCEMENTS.toNanos();
            }
            Outages.pause(pause);
            pause = Math.min(LONGEST_PAUSE_MILLIS, pause + pause / 2);
        }
        throw new CancellationException("nobody waits for the " + order.kind());
    }

    private static void failIfHopeless(JobOrder order, JobTable.State state, long deadline) {
        if (state.failure() != null) {
            throw state.failure();
        }
        if (!state.held() && state.runs() >= JobTable.MAX_RUNS) {
            String message =
                    "internal error in %s: %d workers died while they ran it".formatted(order.kind(), state.runs());
            throw new CompileException(FailureKind.INTERNAL_ERROR, message, null, null);
        }
        if (System.nanoTime() - deadline >= 0) {
            if (state.runs() == 0) {
                throw new UnavailableException("no " + order.stage().label() + " worker was free in time");
            }
            String message =
                    "not finished within the time limit of " + order.timeLimit().toSeconds() + " s";
            throw new CompileException(FailureKind.TIMEOUT, message, null, null);
        }
    }

    private void announce(JobOrder order) {
        try {
            bus.send(Topics.JOBS, order);
        } catch (KafkaException e) {
            throw new UnavailableException("the broker is away");
        }
    }
}
