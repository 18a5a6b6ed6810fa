package dev.irmill.backend.x86;

import dev.irmill.pipeline.service.Service;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;

/** The service as a process of its own. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import(X86Configuration.class)
public class X86Application {
    public static void main(String[] args) {
        Service.run(X86Application.class, "backend-x86-svc", 8083, args);
    }
}
