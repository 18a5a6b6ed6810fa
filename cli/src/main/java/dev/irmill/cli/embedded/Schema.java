package dev.irmill.cli.embedded;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.jdbc.core.JdbcTemplate;

/** Migrates a command's database. Setting Flyway up takes a fifth of a query's time, so it is called only if needed. */
final class Schema {
    private Schema() {}

    static void migrate(DataSource database) throws IOException {
        if (!applied(new JdbcTemplate(database)).equals(bundled())) {
            Flyway.configure().dataSource(database).load().migrate();
        }
    }

    private static Set<String> applied(JdbcTemplate jdbc) {
        if (jdbc.queryForObject("SELECT to_regclass('flyway_schema_history')::text", String.class) == null) {
            return Set.of();
        }
        return new HashSet<>(jdbc.queryForList("SELECT script FROM flyway_schema_history WHERE success", String.class));
    }

    private static Set<String> bundled() throws IOException {
        Set<String> scripts = new HashSet<>();
        for (Resource script : new PathMatchingResourcePatternResolver().getResources("classpath:db/migration/*.sql")) {
            scripts.add(script.getFilename());
        }
        return scripts;
    }
}
