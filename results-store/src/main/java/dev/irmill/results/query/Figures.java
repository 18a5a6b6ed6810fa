package dev.irmill.results.query;

import dev.irmill.pipeline.summary.Trail;
import org.jspecify.annotations.Nullable;

/**
 * The measurements of a function or a module. A back end's are null if none ran, and the registers on a CPU.
 *
 * @param instructionsBefore IR instructions in the input
 * @param instructions IR instructions after the mid-level passes
 * @param codeSize bytes of machine code
 * @param vgprs for a module, the most that one of its functions uses, as is {@code sgprs}
 * @param compileNanos the time in all stages; kept for modules only
 */
public record Figures(
        long instructionsBefore,
        long instructions,
        @Nullable Long codeSize,
        @Nullable Long spills,
        @Nullable Long vgprs,
        @Nullable Long sgprs,
        @Nullable Long compileNanos) {

    /** A function's, from its trail through the mid-end and, if it got there, through a back end. */
    public static Figures of(Trail middle, @Nullable Trail backEnd) {
        Trail.Step input = middle.input();
        long before = input == null ? 0 : input.size();
        long after = middle.deletion() == null ? middle.last().size() : 0;
        if (backEnd == null) {
            return new Figures(before, after, null, null, null, null, null);
        }
        return new Figures(
                before,
                after,
                backEnd.figure(Trail.CODE_SIZE),
                backEnd.figure(Trail.SPILLS),
                registers(backEnd.figure(Trail.VGPRS)),
                registers(backEnd.figure(Trail.SGPRS)),
                null);
    }

    static @Nullable Long registers(long count) {
        return count == 0 ? null : count;
    }
}
