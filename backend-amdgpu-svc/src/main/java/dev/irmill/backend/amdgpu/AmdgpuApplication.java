package dev.irmill.backend.amdgpu;

import dev.irmill.pipeline.service.Service;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;

/** The service as a process of its own. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import(AmdgpuConfiguration.class)
public class AmdgpuApplication {
    public static void main(String[] args) {
        Service.run(AmdgpuApplication.class, "backend-amdgpu-svc", 8084, args);
    }
}
