package dev.irmill.cli.embedded;

import dev.irmill.pipeline.bus.KafkaClients;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Holds Spring back only where it first needs the database or the broker, so that the rest overlaps their start. */
record StartAfter(CompletableFuture<Postgres> postgres, CompletableFuture<Broker> broker) implements BeanPostProcessor {
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof DataSource) {
            postgres.join();
        } else if (bean instanceof KafkaClients) {
            broker.join();
        }
        return bean;
    }
}
