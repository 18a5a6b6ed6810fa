package dev.irmill.pipeline.reduce;

import dev.irmill.ir.CompileException;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.stage.CompileThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Shrinks a module by delta debugging.
 *
 * <p>Each {@link Simplification} numbers the edits that it could make. The reducer tries all of them at once, then
 * halves, quarters and so on down to single ones, and keeps whatever is still valid and interesting. It walks from the
 * last edit to the first, so that a success leaves the numbers of those still to come as they are. The list of
 * simplifications is gone through until none gains anything.
 *
 * <p>Several runs of edits are tried side by side. The first in order that succeeds is kept, and the later ones are
 * tried again on what it left, so the result is the same on any number of threads.
 */
public final class Reducer {
    /** Says whether a candidate still shows what is looked for. Several threads may ask at once. */
    public interface Test {
        boolean holds(byte[] candidate);
    }

    /** Is told how far the work has come, and may end it. */
    public interface Watcher {
        /** Called after each set of trials; returns whether to go on. */
        boolean goesOn(String simplification, Result soFar);
    }

    /** @param complete whether no single edit is left that the test allows */
    public record Result(byte[] text, int trials, boolean complete) {
        public int lines() {
            int lines = 0;
            for (byte next : text) {
                lines += next == '\n' ? 1 : 0;
            }
            return lines;
        }
    }

    private final Test test;
    private final int threads;
    private final Watcher watcher;
    private final AtomicInteger trials = new AtomicInteger();

    /** What has failed the test or been the best so far, and so leads nowhere new. */
    private final Set<Hash> seen = ConcurrentHashMap.newKeySet();

    private Candidate best;
    private boolean stopped;

    /** @param start a text for which the test holds */
    public Reducer(byte[] start, Test test, int threads, Watcher watcher) {
        this.best = new Candidate(start);
        this.test = test;
        this.threads = threads;
        this.watcher = watcher;
        seen.add(Hash.of(start));
    }

    /** Runs on a thread from {@link CompileThreads}. Whatever the test throws ends the work, and is passed on. */
    public Result run(List<Simplification> simplifications) {
        ExecutorService helpers = Executors.newCachedThreadPool(new CompileThreads());
        try {
            boolean gained = true;
            while (gained && !stopped) {
                gained = false;
                for (Simplification simplification : simplifications) {
                    gained |= !stopped && apply(simplification, helpers);
                }
            }
            return new Result(best.text(), trials.get(), !stopped);
        } finally {
            helpers.shutdownNow();
        }
    }

    private boolean apply(Simplification simplification, ExecutorService helpers) {
        boolean gained = false;
        int count = simplification.count(best);
        for (int size = count;
                size > 0 && count > 0 && !stopped;
                size = size == 1 ? 0 : Math.min(count, (size + 1) / 2)) {
            int end = count;
            while (end > 0 && !stopped) {
                int runs = Math.min(threads, (end + size - 1) / size);
                int kept = tryRuns(simplification, end, size, runs, helpers);
                end -= size * (kept < 0 ? runs : kept + 1);
                if (kept >= 0) {
                    gained = true;
                    count = simplification.count(best);
                    end = Math.min(end, count);
                }
                stopped = !watcher.goesOn(simplification.name(), new Result(best.text(), trials.get(), false));
            }
        }
        return gained;
    }

    /** Tries runs of edits that lie end to end before a place, and returns which of them was kept, or -1. */
    private int tryRuns(Simplification simplification, int end, int size, int runs, ExecutorService helpers) {
        Candidate current = best;
        List<FutureTask<Optional<Candidate>>> attempts = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            int to = end - run * size;
            attempts.add(new FutureTask<>(() -> attempt(simplification, current, Math.max(0, to - size), to)));
        }
        attempts.subList(1, runs).forEach(helpers::execute);
        attempts.get(0).run();
        int kept = -1;
        for (int run = 0; run < runs; run++) {
            Optional<Candidate> candidate = outcomeOf(attempts.get(run));
            if (kept < 0 && candidate.isPresent()) {
                kept = run;
                best = candidate.get();
            }
        }
        if (kept >= 0) {
            seen.add(Hash.of(best.text()));
        }
        return kept;
    }

    private Optional<Candidate> attempt(Simplification simplification, Candidate current, int from, int to) {
        Candidate candidate = simplification.apply(current, from, to);
        if (candidate == null || seen.contains(Hash.of(candidate.text()))) {
            return Optional.empty();
        }
        trials.incrementAndGet();
        if (test.holds(candidate.text())) {
            return Optional.of(candidate);
        }
        seen.add(Hash.of(candidate.text()));
        return Optional.empty();
    }

    private static Optional<Candidate> outcomeOf(FutureTask<Optional<Candidate>> attempt) {
        try {
            return attempt.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the reduction was interrupted");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw CompileException.during("the reducer", null, Objects.requireNonNullElse(e.getCause(), e));
        }
    }
}
