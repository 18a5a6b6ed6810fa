package dev.irmill.pipeline.bus;

import dev.irmill.pipeline.api.Batch;
import java.util.List;

/**
 * Modules of one batch that go through a stage together, as one Kafka record. The bus and the database are paid by the
 * parcel rather than by the module, while a worker still takes one record at a time and so hoards no work.
 *
 * @param suspect whether an earlier copy may have been with a worker that died
 */
public record Parcel(long batch, Batch.Options options, boolean suspect, List<Task> tasks) {
    /** The most weight in a parcel. A module of this weight or more is large, and travels alone. */
    public static final long MAX_WEIGHT = 4 << 20;

    public static final int MAX_TASKS = 64;

    /** The same batch's parcel of other tasks. */
    public Parcel with(List<Task> others, boolean suspected) {
        return new Parcel(batch, options, suspected, others);
    }
}
