package dev.irmill.midend;

import dev.irmill.pipeline.service.LimitProperties;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.worker.WorkerConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Hosts the stage. */
@Configuration(proxyBeanMethods = false)
@Import(WorkerConfiguration.class)
public class MidendConfiguration {
    @Bean
    Stage midendStage(LimitProperties limits) {
        return new MidendStage(limits.modules());
    }
}
