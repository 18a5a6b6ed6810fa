package dev.irmill.pipeline.service;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Properties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;

/** Builds a Spring application with the defaults that all services share. Any of Spring's sources overrides them. */
public final class Service {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);

    /** The exit code that the JVM's own {@code ExitOnOutOfMemoryError} gives. */
    public static final int OUT_OF_MEMORY = 3;

    private Service() {}

    /**
     * Runs a service as the whole of its process. If one of its threads dies for lack of memory, so does the process:
     * Tomcat would never answer again, while a supervisor restarts only what has exited.
     */
    public static void run(Class<?> configuration, String name, int port, String[] arguments) {
        Thread.setDefaultUncaughtExceptionHandler((thread, fault) -> {
            try {
                LOG.error("Thread {} has died", thread.getName(), fault);
            } finally {
                if (fault instanceof OutOfMemoryError) {
                    Runtime.getRuntime().halt(OUT_OF_MEMORY);
                }
            }
        });
        of(configuration, name, port).run(arguments);
    }

    public static SpringApplication of(Class<?> configuration, String name, int port) {
        Properties defaults;
        try {
            defaults =
                    PropertiesLoaderUtils.loadProperties(new ClassPathResource("defaults.properties", Service.class));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        defaults.setProperty("spring.application.name", name);
        defaults.setProperty("server.port", Integer.toString(port));
        int threads = LoadValve.affordableThreads();
        defaults.setProperty("server.tomcat.threads.max", Integer.toString(threads));
        defaults.setProperty("server.tomcat.max-connections", Integer.toString(2 * threads));
        SpringApplication application = new SpringApplication(configuration);
        application.setDefaultProperties(defaults);
        return application;
    }
}
