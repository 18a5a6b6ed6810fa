package dev.irmill.pipeline.service;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Properties;
import org.springframework.boot.SpringApplication;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;

/** Builds a Spring application with the defaults that all services share. Any of Spring's sources overrides them. */
public final class Service {
    private Service() {}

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
        SpringApplication application = new SpringApplication(configuration);
        application.setDefaultProperties(defaults);
        return application;
    }
}
