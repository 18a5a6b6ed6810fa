package dev.irmill.backend.x86;

import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.worker.WorkerConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Hosts the stage. */
@Configuration(proxyBeanMethods = false)
@Import(WorkerConfiguration.class)
public class X86Configuration {
    @Bean
    Stage x86Stage() {
        return new X86Stage();
    }
}
