package dev.irmill.cli.embedded;

import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Holds Spring back only where it first needs the database, so that the rest overlaps its start. */
record StartAfter(CompletableFuture<?> database) implements BeanPostProcessor {
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof DataSource) {
            database.join();
        }
        return bean;
    }
}
