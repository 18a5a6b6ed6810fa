package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.cli.embedded.Ports;
import dev.irmill.cli.embedded.Postgres;
import dev.irmill.it.cluster.PgBouncer;
import dev.irmill.pipeline.database.DatabaseConfiguration;
import dev.irmill.pipeline.service.Service;
import dev.irmill.results.schema.PatientMigrations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.flyway.autoconfigure.FlywayAutoConfiguration;
import org.springframework.boot.flyway.autoconfigure.FlywayMigrationStrategy;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** The services' database settings, on a server whose own are the wrong ones, directly and through PgBouncer. */
class DatabaseIT {
    @TempDir
    private static Path folder;

    private static int port;
    private static Postgres postgres;
    private static String password;
    private static JdbcTemplate operator;

    /** The part of a store that talks to the database. The tests start its migrations. */
    @Import({DatabaseConfiguration.class, PatientMigrations.class})
    @ImportAutoConfiguration({
        DataSourceAutoConfiguration.class,
        JdbcTemplateAutoConfiguration.class,
        TransactionAutoConfiguration.class,
        FlywayAutoConfiguration.class
    })
    static class Store {
        @Bean
        FlywayMigrationStrategy notYet() {
            return flyway -> {};
        }
    }

    @BeforeAll
    static void start() throws IOException {
        port = Ports.free(1)[0];
        postgres = Postgres.start(folder.resolve("postgres"), port);
        password = Postgres.password(folder.resolve("postgres"));
        operator = new JdbcTemplate(new DriverManagerDataSource(Postgres.url(port), Postgres.USER, password));
        operator.execute("""
                ALTER DATABASE postgres SET default_transaction_isolation = 'serializable';
                ALTER DATABASE postgres SET idle_in_transaction_session_timeout = '2s'""");
        Files.writeString(
                Files.createDirectory(folder.resolve("migrations")).resolve("V1__slow.sql"),
                "CREATE TABLE made AS SELECT current_setting('idle_in_transaction_session_timeout') AS idle;"
                        + "SELECT pg_sleep(3);");
    }

    @BeforeEach
    void emptyTheSchema() {
        operator.execute("DROP TABLE IF EXISTS made, flyway_schema_history");
    }

    @AfterAll
    static void stop() throws IOException {
        if (postgres != null) {
            postgres.close();
        }
    }

    @Test
    void directly() {
        try (ConfigurableApplicationContext one = store(port);
                ConfigurableApplicationContext other = store(port)) {
            assertMigratedOnce(one, other);
            assertSettingsOfTransactions(one);
            JdbcTemplate jdbc = one.getBean(JdbcTemplate.class);
            assertThat(show(jdbc, "transaction_isolation")).isEqualTo("read committed");
            assertThat(preparedStatements(jdbc)).isPositive();
        }
    }

    @Test
    void throughAPooler() throws IOException {
        try (PgBouncer pooler = PgBouncer.start(folder, port, password);
                ConfigurableApplicationContext one = store(pooler.port());
                ConfigurableApplicationContext other = store(pooler.port())) {
            assertMigratedOnce(one, other);
            assertSettingsOfTransactions(one);
            assertThat(preparedStatements(one.getBean(JdbcTemplate.class))).isZero();
        }
    }

    private static ConfigurableApplicationContext store(int serverPort) {
        SpringApplication application = Service.of(Store.class, "store", 0);
        application.setWebApplicationType(WebApplicationType.NONE);
        return application.run(
                "--logging.level.root=warn",
                "--spring.datasource.url=" + Postgres.url(serverPort),
                "--spring.datasource.username=" + Postgres.USER,
                "--spring.datasource.password=" + password,
                "--spring.flyway.locations=filesystem:" + folder.resolve("migrations"));
    }

    /** Two replicas start at once on a migration that outlasts the server's timeout. */
    private static void assertMigratedOnce(ConfigurableApplicationContext one, ConfigurableApplicationContext other) {
        List<CompletableFuture<Integer>> starts = Stream.of(one, other)
                .map(store -> CompletableFuture.supplyAsync(
                        () -> store.getBean(Flyway.class).migrate().migrationsExecuted,
                        work -> new Thread(work).start()))
                .toList();

        assertThat(starts.stream().map(CompletableFuture::join)).containsExactlyInAnyOrder(0, 1);
        assertThat(operator.queryForList("SELECT idle FROM made", String.class)).containsExactly("0");
        assertThat(other.getBean(Flyway.class).getConfiguration().getLockRetryCount())
                .as("a replica's tries for the lock, which have no end")
                .isNegative();
    }

    private static void assertSettingsOfTransactions(ConfigurableApplicationContext store) {
        JdbcTemplate jdbc = store.getBean(JdbcTemplate.class);
        for (int i = 0; i < 10; i++) {
            store.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                assertThat(show(jdbc, "transaction_isolation")).isEqualTo("read committed");
                assertThat(show(jdbc, "idle_in_transaction_session_timeout")).isEqualTo("1min");
            });
        }
    }

    private static String show(JdbcTemplate jdbc, String setting) {
        return jdbc.queryForObject("SELECT current_setting(?)", String.class, setting);
    }

    private static int preparedStatements(JdbcTemplate jdbc) {
        return jdbc.queryForObject("SELECT count(*) FROM pg_prepared_statements WHERE name <> ?", Integer.class, "");
    }
}
