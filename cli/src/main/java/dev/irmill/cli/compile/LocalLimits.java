package dev.irmill.cli.compile;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.ir.io.Limits;
import dev.irmill.pipeline.input.InputLimits;
import java.time.Duration;

/** The limits on work in this process. They are set by the same environment variables as a service's. */
public record LocalLimits(Limits modules, InputLimits archives, Duration timeout) {
    private static final long DEFAULT_TIMEOUT_SECONDS = 600;

    /** A module is held in one array. */
    private static final int LARGEST = Integer.MAX_VALUE - 8;

    public static LocalLimits of(Console console) {
        Limits modules = new Limits(
                read(console, "MODULE_BYTES", Limits.DEFAULT.moduleBytes(), LARGEST),
                (int) read(console, "NESTING", Limits.DEFAULT.nesting(), LARGEST),
                (int) read(console, "INTEGER_BITS", Limits.DEFAULT.integerBits(), LARGEST));
        InputLimits archives = new InputLimits(
                (int) read(console, "ARCHIVE_ENTRIES", InputLimits.DEFAULT.entries(), LARGEST),
                read(console, "UNPACKED_BYTES", InputLimits.DEFAULT.unpackedBytes(), Long.MAX_VALUE));
        long seconds = read(console, "TIMEOUT_SECONDS", DEFAULT_TIMEOUT_SECONDS, LARGEST);
        return new LocalLimits(modules, archives, Duration.ofSeconds(seconds));
    }

    private static long read(Console console, String limit, long fallback, long most) {
        String name = "IRMILL_LIMITS_" + limit;
        String text = console.variable(name);
        if (text == null) {
            return fallback;
        }
        if (!text.matches("[1-9][0-9]{0,17}") || Long.parseLong(text) > most) {
            throw new Refusal(name + " must be a whole number from 1 to " + most + ", not '" + text + "'");
        }
        return Long.parseLong(text);
    }
}
