package dev.irmill.backend.amdgpu;

import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.worker.WorkerConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Hosts the stage. */
@Configuration(proxyBeanMethods = false)
@Import(WorkerConfiguration.class)
public class AmdgpuConfiguration {
    @Bean
    Stage amdgpuStage() {
        return new AmdgpuStage();
    }
}
