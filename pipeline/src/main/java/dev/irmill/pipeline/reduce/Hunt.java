package dev.irmill.pipeline.reduce;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Job;
import dev.irmill.ir.bitcode.BitcodeReader;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.io.Limits;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reduction that is ready to run.
 *
 * @param finding what the test holds on to; empty if it is a user's script
 */
public record Hunt(byte[] start, Reducer.Test test, List<Simplification> simplifications, String finding) {
    /** A candidate gets so many times as long as the original took, and at least the shortest time. */
    private static final int SLOWEST = 10;

    private static final Duration SHORTEST_LIMIT = Duration.ofSeconds(10);

    /**
     * Sets out to keep a test true.
     *
     * @throws CompileException if the input is not valid, or the test does not hold for it
     */
    public static Hunt of(byte[] input, Reducer.Test test, Limits limits) {
        byte[] printed = Candidate.print(IrReader.read(input, limits, Job.UNLIMITED));
        if (!test.holds(printed)) {
            throw CompileException.invalid("the test does not hold for the input, as irmill prints it");
        }
        return new Hunt(printed, test, Simplifications.OF_IR, "");
    }

    /**
     * Sets out to keep what the input shows. If that is lost in reading it, its lines are removed as they stand.
     *
     * @param absent the message if it shows nothing
     * @throws CompileException if it shows nothing, or is bitcode that cannot be read
     */
    public static Hunt of(byte[] input, Symptom symptom, String absent, Limits limits, Job job) {
        long start = System.nanoTime();
        String finding = symptom.of(input, job);
        job.poll();
        if (finding == null) {
            throw CompileException.invalid(absent);
        }
        Duration limit = Duration.ofNanos(SLOWEST * (System.nanoTime() - start)).plus(SHORTEST_LIMIT);
        Reducer.Test test = candidate -> finding.equals(shownBy(candidate, symptom, limit));
        byte[] printed = printed(input, limits, job);
        if (printed != null && test.holds(printed)) {
            return new Hunt(printed, test, Simplifications.OF_IR, finding);
        }
        if (BitcodeReader.isBitcode(input) || input.length > limits.moduleBytes()) {
            throw CompileException.invalid("the module cannot be reduced, since it fails as it is read: " + finding);
        }
        return new Hunt(input, test, Simplifications.OF_LINES, finding);
    }

    private static byte @Nullable [] printed(byte[] input, Limits limits, Job job) {
        try {
            return Candidate.print(IrReader.read(input, limits, job));
        } catch (CompileException unreadable) {
            return null;
        }
    }

    /** A candidate that breaks in some other way shows something else. */
    private static @Nullable String shownBy(byte[] candidate, Symptom symptom, Duration limit) {
        try {
            return symptom.of(candidate, new Job(limit, Runnable::run, 1));
        } catch (CompileException other) {
            return null;
        }
    }

    public Reducer.Result run(int threads, Reducer.Watcher watcher) {
        return new Reducer(start, test, threads, watcher).run(simplifications);
    }
}
