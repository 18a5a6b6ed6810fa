package dev.irmill.pipeline.worker;

import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.bus.Bus;
import dev.irmill.pipeline.bus.KafkaClients;
import dev.irmill.pipeline.bus.Topics;
import dev.irmill.pipeline.inspect.Inspections;
import dev.irmill.pipeline.job.JobHandler;
import dev.irmill.pipeline.job.JobTable;
import dev.irmill.pipeline.service.LimitProperties;
import dev.irmill.pipeline.service.Roster;
import dev.irmill.pipeline.service.ServiceConfiguration;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.toolchain.Toolchains;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;

/** Puts every {@link Stage} bean of the application to work, and each toolchain's stage of the same kind. */
@Configuration(proxyBeanMethods = false)
@Import(ServiceConfiguration.class)
@EnableConfigurationProperties(WorkerProperties.class)
public class WorkerConfiguration {
    @Bean
    TaskRunner taskRunner(
            WorkerProperties properties, LimitProperties limits, JdbcTemplate jdbc, MeterRegistry meters) {
        return new TaskRunner(properties, limits.timeout(), new Attempts(jdbc), new StageMetrics(meters));
    }

    @Bean
    Worker worker(
            List<Stage> own,
            Toolchains toolchains,
            WorkerProperties properties,
            TaskRunner tasks,
            BlobStore blobs,
            Bus bus,
            KafkaClients clients,
            Topics topics,
            Roster roster) {
        List<Stage> stages = withToolchains(own, toolchains);
        HandOvers handOvers = new HandOvers(stages, properties.memory().toBytes() / 2);
        ParcelRunner parcels = new ParcelRunner(tasks, handOvers, blobs, bus);
        return new Worker(stages, properties, parcels, clients, topics, roster);
    }

    @Bean
    JobRunner jobRunner(
            List<Stage> own,
            Toolchains toolchains,
            WorkerProperties properties,
            LimitProperties limits,
            TaskRunner tasks,
            JdbcTemplate jdbc,
            BlobStore blobs,
            MeterRegistry meters) {
        List<JobHandler<?, ?>> handlers = Inspections.of(withToolchains(own, toolchains), toolchains, limits.modules());
        return new JobRunner(handlers, properties.threads(), tasks.admission(), new JobTable(jdbc), blobs, meters);
    }

    @Bean
    JobListener jobListener(KafkaClients clients, Topics topics, Bus bus, JobRunner runner) {
        return new JobListener(clients, topics, bus, runner);
    }

    private static List<Stage> withToolchains(List<Stage> own, Toolchains toolchains) {
        List<Stage> stages = new ArrayList<>(own);
        own.stream().map(Stage::kind).distinct().forEach(kind -> stages.addAll(toolchains.stagesOf(kind)));
        return stages;
    }
}
