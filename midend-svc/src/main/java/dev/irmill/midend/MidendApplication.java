package dev.irmill.midend;

import dev.irmill.pipeline.service.Service;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;

/** The service as a process of its own. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import(MidendConfiguration.class)
public class MidendApplication {
    public static void main(String[] args) {
        Service.run(MidendApplication.class, "midend-svc", 8082, args);
    }
}
