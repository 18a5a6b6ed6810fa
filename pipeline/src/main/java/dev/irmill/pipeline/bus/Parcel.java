package dev.irmill.pipeline.bus;

import dev.irmill.pipeline.CompileOptions;
import java.util.List;

/**
 * Modules of one batch that go through a stage together, as one Kafka record. The bus and the database are paid by the
 * parcel rather than by the module, while a worker still takes one record at a time and so hoards no work.
 *
 * @param suspect whether an earlier copy may have been with a worker that died
 */
public record Parcel(long batch, CompileOptions options, boolean suspect, List<Task> tasks) {
    /** The most weight in a parcel. A module of this weight or more is large, and travels alone. */
    public static final long MAX_WEIGHT = 4 << 20;

    /** A record costs the bus about as much as ten small modules cost a stage. */
    private static final int MAX_TASKS = 256;

    /** A toolchain starts a program for each module, so even small ones take long. */
    private static final int MAX_TOOLCHAIN_TASKS = 64;

    public static int maxTasks(CompileOptions options) {
        return options.toolchain().isEmpty() ? MAX_TASKS : MAX_TOOLCHAIN_TASKS;
    }

    /** The same batch's parcel of other tasks. */
    public Parcel with(List<Task> others, boolean suspected) {
        return new Parcel(batch, options, suspected, others);
    }
}
