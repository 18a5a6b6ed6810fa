package dev.irmill.it.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.irmill.cli.embedded.Ports;
import dev.irmill.cli.embedded.Postgres;
import dev.irmill.it.blobs.Books;
import dev.irmill.pipeline.blob.BlobConfiguration;
import dev.irmill.pipeline.service.Roster;
import dev.irmill.results.StoreProperties;
import dev.irmill.results.retention.Janitor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The batches of a released database, which share results and blobs, can be deleted one by one. */
class DeletingReleasedIT {
    @Test
    void eachLeavesTheOthersWholeAndTheLastLeavesNothing(@TempDir Path folder) throws IOException {
        int port = Ports.free(1)[0];
        try (Postgres unused = Postgres.start(folder, port);
                HikariDataSource pool = new HikariDataSource()) {
            var database = new DriverManagerDataSource(Postgres.url(port), Postgres.USER, Postgres.password(folder));
            new JdbcTemplate(database).execute(Fixture.ofRelease("645e541").database());
            pool.setDataSource(database);
            Flyway.configure().dataSource(pool).load().migrate();
            JdbcTemplate jdbc = new JdbcTemplate(pool);
            Books.assertBalanced(jdbc);

            try (AnnotationConfigApplicationContext beans = retentionOn(pool)) {
                Janitor janitor = beans.getBean(Janitor.class);
                for (long batch : jdbc.queryForList("SELECT id FROM batch ORDER BY id", Long.class)) {
                    assertThat(janitor.delete(batch)).isTrue();
                    while (janitor.removeSome()) {
                        Books.assertBalanced(jdbc);
                    }
                }
            }

            for (String table : List.of("module", "outbox", "stage_result", "inherited_result", "claim", "blob")) {
                assertThat(jdbc.queryForList("SELECT 1 FROM " + table))
                        .as(table)
                        .isEmpty();
            }
        }
    }

    private static AnnotationConfigApplicationContext retentionOn(DataSource database) {
        AnnotationConfigApplicationContext beans = new AnnotationConfigApplicationContext();
        beans.registerBean(JdbcTemplate.class, () -> new JdbcTemplate(database));
        beans.registerBean(
                TransactionTemplate.class, () -> new TransactionTemplate(new JdbcTransactionManager(database)));
        beans.register(BlobConfiguration.class, Roster.class, StoreSettings.class);
        beans.scan(Janitor.class.getPackageName());
        beans.refresh();
        return beans;
    }

    @EnableConfigurationProperties(StoreProperties.class)
    static class StoreSettings {}
}
