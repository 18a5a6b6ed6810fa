package dev.irmill.pipeline.blob;

import org.springframework.jdbc.core.JdbcTemplate;

/** Advice for PostgreSQL's planner. */
public final class Plans {
    private Plans() {}

    /**
     * Has the rest of the transaction use indexes regardless, and plan anew, since a table can grow a thousandfold between
     * two looks of the planner. A scan that cannot be avoided then seems so costly that it would be compiled, so that is
     * off too.
     */
    public static void useIndexes(JdbcTemplate jdbc) {
        jdbc.query("""
                SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true),
                       set_config('plan_cache_mode', 'force_custom_plan', true)""", query -> {}, row -> {});
    }
}
