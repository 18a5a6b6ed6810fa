package dev.irmill.pipeline.worker;

import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.stage.StageKind;
import java.util.Objects;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Finds the modules that kill their workers. A worker notes a suspect module before it runs it alone, and takes the
 * note back afterwards, so the notes that stay are deaths. Kafka's delivery count cannot tell this: it rises as well
 * for everything else that the dead worker held.
 */
final class Attempts {
    private final JdbcTemplate jdbc;

    Attempts(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** Notes a start, and returns how many earlier ones never ended. */
    int begin(long module, StageKind stage) {
        Integer unfinished =
                Outages.get("note an attempt", () -> jdbc.queryForObject("""
                INSERT INTO attempt (module_id, stage) VALUES (?, ?)
                ON CONFLICT (module_id, stage) DO UPDATE SET unfinished = attempt.unfinished + 1
                RETURNING unfinished""", Integer.class, module, stage.label()));
        return Objects.requireNonNull(unfinished) - 1;
    }

    void end(long module, StageKind stage) {
        Outages.run(
                "note the end of an attempt",
                () -> jdbc.update("DELETE FROM attempt WHERE module_id = ? AND stage = ?", module, stage.label()));
    }
}
