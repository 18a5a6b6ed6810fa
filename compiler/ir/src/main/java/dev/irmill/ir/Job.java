package dev.irmill.ir;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** What the work on one module may spend: time, which long loops poll for, and threads. */
public final class Job {
    /** No deadline, and only the calling thread. */
    public static final Job UNLIMITED = new Job(Duration.ofDays(36_500), Runnable::run, 1);

    /** Below this many instructions, handing work to other threads costs more than it saves. */
    private static final int PARALLEL_FROM = 20_000;

    /** About a quarter of a megabyte of IR. */
    private static final int RUN_INSTRUCTIONS = 2_000;

    private final Duration timeout;
    private final long deadline;
    private final Executor helpers;
    private final int threads;
    private volatile @Nullable CompileException stopped;

    /** The {@link System#nanoTime} before which the time cannot be up, so that a poll need not take the clock's lock. */
    private volatile long earliestEnd;

    /**
     * Starts the clock. It does not run while the whole process stands still.
     *
     * @param helpers runs other threads' shares of a large module; the calling thread never waits for one to start
     * @param threads the most threads that work on the module at once, the caller included
     */
    public Job(Duration timeout, Executor helpers, int threads) {
        this.timeout = timeout;
        this.earliestEnd = System.nanoTime() + timeout.toNanos();
        this.deadline = RunningClock.PROCESS.nanos() + timeout.toNanos();
        this.helpers = helpers;
        this.threads = threads;
    }

    public Duration timeLeft() {
        return Duration.ofNanos(Math.max(0, deadline - RunningClock.PROCESS.nanos()));
    }

    /** Makes the work fail so at its next poll. Any thread may call this. */
    public void stop(CompileException failure) {
        stopped = failure;
    }

    /** Fails if the job was stopped, or with {@link FailureKind#TIMEOUT} if the time is up. */
    public void poll() {
        CompileException failure = stopped;
        if (failure != null) {
            throw failure;
        }
        if (System.nanoTime() - earliestEnd >= 0) {
            checkTimeLeft();
        }
    }

    private void checkTimeLeft() {
        long now = System.nanoTime();
        Duration left = timeLeft();
        if (left.isZero()) {
            String message = "not finished within the time limit of " + timeout.toMillis() / 1000.0 + " s";
            throw new CompileException(FailureKind.TIMEOUT, message, null, null);
        }
        earliestEnd = now + left.toNanos();
    }

    /**
     * As {@link #forEach}, for runs of consecutive functions. A caller that takes a whole run through one step before
     * the next finds both the step's code and the functions in the processor's cache; the code of all steps together
     * does not fit there.
     */
    public void forEachRun(List<Function> functions, Consumer<List<Function>> work) {
        List<List<Function>> runs = new ArrayList<>();
        int start = 0;
        int size = 0;
        for (int end = 1; end <= functions.size(); end++) {
            size += functions.get(end - 1).instructionCount();
            if (size >= RUN_INSTRUCTIONS || end == functions.size()) {
                runs.add(functions.subList(start, end));
                start = end;
                size = 0;
            }
        }
        share(functions, runs.size(), index -> work.accept(runs.get(index)));
    }

    /**
     * Does the work for the index of each function, on several threads if there is much of it. If any fails, the
     * failure with the lowest index is thrown, so the outcome is the same on any number of threads.
     */
    public void forEach(List<Function> functions, IntConsumer work) {
        share(functions, functions.size(), work);
    }

    private void share(List<Function> functions, int turns, IntConsumer work) {
        long size = 0;
        for (Function function : functions) {
            size += function.instructionCount();
        }
        SharedLoop loop = new SharedLoop(turns, index -> {
            poll();
            work.accept(index);
        });
        for (int helper = 1; helper < threads && size >= PARALLEL_FROM; helper++) {
            helpers.execute(loop::takePart);
        }
        loop.takePart();
        loop.finish();
    }
}
