package dev.irmill.frontend;

import dev.irmill.pipeline.service.Service;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;

/** The service as a process of its own. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import(FrontendConfiguration.class)
public class FrontendApplication {
    public static void main(String[] args) {
        Service.run(FrontendApplication.class, "frontend-svc", 8081, args);
    }
}
