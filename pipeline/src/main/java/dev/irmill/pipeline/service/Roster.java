package dev.irmill.pipeline.service;

import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.stage.StageKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The workers that are alive. From it the store learns which builds to look for in the cache, which toolchains exist,
 * and how much work to keep on the bus.
 */
public final class Roster {
    /** A worker that has not signed for so long is taken for dead. */
    public static final Duration LEASE = Duration.ofSeconds(30);

    /**
     * One stage of one process.
     *
     * @param build the stage's {@link Stage#signature()}
     * @param signedAt by the database's clock
     */
    public record Entry(UUID process, StageKind stage, String toolchain, String build, int threads, Instant signedAt) {}

    private final JdbcTemplate jdbc;

    Roster(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    public void sign(UUID process, List<Stage> stages, int threads) {
        List<Object[]> rows = stages.stream()
                .map(stage ->
                        new Object[] {process, stage.kind().label(), stage.toolchain(), stage.signature(), threads})
                .toList();
        jdbc.batchUpdate("""
                INSERT INTO worker (process, stage, toolchain, build, threads) VALUES (?, ?, ?, ?, ?)
                ON CONFLICT (process, stage, toolchain) DO UPDATE SET build = excluded.build, signed_at = now()""", rows);
    }

    public void leave(UUID process) {
        jdbc.update("DELETE FROM worker WHERE process = ?", process);
    }

    /** The live workers that have a toolchain, the last to start first. */
    public List<Entry> alive(String toolchain) {
        return jdbc.query(
                """
                SELECT process, stage, build, threads, signed_at FROM worker
                WHERE toolchain = ? AND signed_at > now() - make_interval(secs => ?)
                ORDER BY started_at DESC""",
                (row, number) -> new Entry(
                        row.getObject("process", UUID.class),
                        StageKind.ofLabel(row.getString("stage")),
                        toolchain,
                        row.getString("build"),
                        row.getInt("threads"),
                        row.getTimestamp("signed_at").toInstant()),
                toolchain,
                LEASE.toSeconds());
    }

    /** The names of the toolchains that live workers have. */
    public List<String> toolchains() {
        return jdbc.query("""
                SELECT DISTINCT toolchain FROM worker
                WHERE toolchain <> '' AND signed_at > now() - make_interval(secs => ?) ORDER BY toolchain""", (row, number) -> row.getString("toolchain"), LEASE.toSeconds());
    }

    public void forgetDead() {
        jdbc.update("DELETE FROM worker WHERE signed_at < now() - interval '1 hour'");
    }
}
