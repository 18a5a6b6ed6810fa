package dev.irmill.pipeline.service;

import dev.irmill.pipeline.blob.BlobConfiguration;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.bus.Bus;
import dev.irmill.pipeline.bus.KafkaClients;
import dev.irmill.pipeline.bus.Topics;
import dev.irmill.pipeline.database.DatabaseConfiguration;
import dev.irmill.pipeline.toolchain.Toolchains;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.kafka.core.KafkaAdmin;

/** The connections that every service has. */
@Configuration(proxyBeanMethods = false)
@Import({AccessConfiguration.class, BlobConfiguration.class, DatabaseConfiguration.class})
@EnableConfigurationProperties({LimitProperties.class, Toolchains.Settings.class})
public class ServiceConfiguration {
    /** Spring Boot's own valve is added before this one, and so finds each error reported. */
    @Bean
    WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> problemValve() {
        return factory -> factory.addContextCustomizers(
                context -> context.getParent().getPipeline().addValve(new ProblemValve()));
    }

    @Bean
    WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> loadValve() {
        return factory -> factory.addEngineValves(new LoadValve());
    }

    @Bean
    Troubles work() {
        return Troubles.INSTANCE;
    }

    @Bean
    Toolchains toolchains(Toolchains.Settings settings, LimitProperties limits) {
        return new Toolchains(settings, limits.modules());
    }

    @Bean
    Roster roster(JdbcTemplate jdbc) {
        return new Roster(jdbc);
    }

    /** Spring Boot has already turned {@code spring.kafka.*}, SSL bundles included, into the admin's properties. */
    @Bean
    KafkaClients kafkaClients(KafkaAdmin admin) {
        return new KafkaClients(admin.getConfigurationProperties());
    }

    @Bean
    Topics topics(KafkaClients clients) {
        return new Topics(clients);
    }

    @Bean
    Bus bus(KafkaClients clients, BlobStore blobs) {
        return new Bus(clients, blobs);
    }
}
