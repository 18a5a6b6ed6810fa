package dev.irmill.pipeline.blob;

import org.springframework.jdbc.core.JdbcTemplate;

/** Advice for PostgreSQL's planner. */
public final class Plans {
    private Plans() {}

    /**
     * Has the rest of the transaction use indexes regardless, since a table can grow a thousandfold between two looks of
     * the planner. A scan that cannot be avoided then seems so costly that it would be compiled, so that is off too.
     */
    public static void useIndexes(JdbcTemplate jdbc) {
        jdbc.query(
                "SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)",
                query -> {},
                row -> {});
    }
}
