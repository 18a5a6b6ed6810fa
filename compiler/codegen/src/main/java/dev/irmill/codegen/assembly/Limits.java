package dev.irmill.codegen.assembly;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;

/** Bounds the work and the output of a module's assembly, so that a few lines cannot ask for hours or gigabytes. */
public final class Limits {
    /** How deep macros and repetitions may nest. */
    static final int DEEPEST_EXPANSION = 100;

    /** How deep an expression may nest, counting the symbols that it is defined through. */
    static final int DEEPEST_EXPRESSION = 256;

    static final int LARGEST_ALIGNMENT_LOG2 = 30;

    private static final int CHARACTERS_IN_A_STEP = 32;
    private static final int STEPS_BETWEEN_POLLS = 4096;
    private static final int BYTES_IN_A_MEBIBYTE = 1 << 20;

    private final long mostSteps;
    private final long mostBytes;
    private final Runnable poll;
    private long steps;
    private long bytes;

    /**
     * @param mostSteps each statement that an expansion makes is a step, and one more for every 32 characters; so is
     *     each look through a symbol's definition
     * @param mostBytes of all sections' contents
     * @param poll called now and then, to throw if the work is no longer wanted
     */
    public Limits(long mostSteps, long mostBytes, Runnable poll) {
        this.poll = poll;
        this.mostSteps = mostSteps;
        this.mostBytes = mostBytes;
    }

    public static Limits standard(Runnable poll) {
        return new Limits(2_000_000, 256 * BYTES_IN_A_MEBIBYTE, poll);
    }

    void step(int characters, Statement place) {
        long count = 1L + characters / CHARACTERS_IN_A_STEP;
        foresee(1, count, place);
        steps += count;
        if (steps % STEPS_BETWEEN_POLLS < count) {
            poll.run();
        }
    }

    /** Refuses at once what is sure to take too many steps. */
    void foresee(long times, long stepsEach, Statement place) {
        if (times > (mostSteps - steps) / stepsEach) {
            throw exceeded(place, "the assembly expands to more than the limit of " + mostSteps + " steps");
        }
    }

    void output(long count, Statement place) {
        if (count > mostBytes - bytes) {
            String limit = mostBytes / BYTES_IN_A_MEBIBYTE + " MiB";
            throw exceeded(place, "the assembly makes more than the limit of " + limit);
        }
        bytes += count;
    }

    static CompileException exceeded(Statement place, String problem) {
        return place.failure(FailureKind.LIMIT, 0, problem);
    }
}
