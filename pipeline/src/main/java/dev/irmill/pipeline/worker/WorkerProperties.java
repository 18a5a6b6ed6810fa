package dev.irmill.pipeline.worker;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The settings under {@code irmill.worker}.
 *
 * @param threads how many modules are compiled at once; 0 for one on each core
 * @param memory what the modules being compiled may take together; 0 for half the heap
 * @param drain how long a stopping worker goes on with the parcels that it holds
 * @param leave how long it then waits to have left its groups. A consumer cannot leave until its last fetch is answered,
 *     and if it just vanished, that fetch could lock a parcel for nobody.
 */
@ConfigurationProperties("irmill.worker")
public record WorkerProperties(
        @DefaultValue("0") int threads,
        @DefaultValue("0") DataSize memory,
        @DefaultValue("20s") Duration drain,
        @DefaultValue("6s") Duration leave) {
    public WorkerProperties {
        threads = threads > 0 ? threads : Runtime.getRuntime().availableProcessors();
        memory = memory.toBytes() > 0
                ? memory
                : DataSize.ofBytes(Runtime.getRuntime().maxMemory() / 2);
    }
}
