package dev.irmill.results;

import dev.irmill.pipeline.service.Service;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;

/** The store as a process of its own. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import(StoreConfiguration.class)
public class ResultsStoreApplication {
    public static void main(String[] args) {
        Service.run(ResultsStoreApplication.class, "results-store", 8080, args);
    }
}
