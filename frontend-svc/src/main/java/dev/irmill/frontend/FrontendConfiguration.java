package dev.irmill.frontend;

import dev.irmill.pipeline.service.LimitProperties;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.worker.WorkerConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Hosts the stage. */
@Configuration(proxyBeanMethods = false)
@Import(WorkerConfiguration.class)
public class FrontendConfiguration {
    @Bean
    Stage frontendStage(LimitProperties limits) {
        return new FrontendStage(limits.modules());
    }
}
