package dev.irmill.it.blobs;

import static org.assertj.core.api.Assertions.assertThat;

import org.springframework.jdbc.core.JdbcTemplate;

/** What must hold between claims, blobs and results at every moment. Each check is one statement, and so one moment. */
public final class Books {
    private static final String MISCOUNTED = """
            SELECT encode(hash, 'hex') FROM blob
            FULL JOIN (SELECT hash, count(*) AS listed FROM claim, unnest(hashes) AS hash GROUP BY hash) AS counted
                USING (hash)
            WHERE claims IS DISTINCT FROM listed""";

    private static final String UNCLAIMED_SOURCES = """
            SELECT batch_id, source FROM module JOIN batch ON batch.id = batch_id WHERE source IS NOT NULL
            EXCEPT SELECT batch_id, unnest(hashes) FROM claim""";

    private static final String UNCLAIMED_ARTIFACTS = """
            SELECT coalesce(heir.batch_id, maker.batch_id), hash
            FROM stage_result
            LEFT JOIN module AS maker ON maker.id = stage_result.id / 4
            LEFT JOIN inherited_result AS heir ON heir.result_id = stage_result.id,
            unnest(ARRAY[ll, obj, asm, log]) AS hash WHERE hash IS NOT NULL
            EXCEPT SELECT batch_id, unnest(hashes) FROM claim WHERE batch_id IS NOT NULL""";

    private static final String LOST_RESULTS = """
            SELECT result FROM module JOIN batch ON batch.id = batch_id,
                 unnest(ARRAY[frontend_result, midend_result, backend_result]) AS result WHERE result IS NOT NULL
            EXCEPT SELECT id FROM stage_result""";

    private Books() {}

    public static void assertBalanced(JdbcTemplate jdbc) {
        assertThat(jdbc.queryForList(MISCOUNTED)).as("miscounted blobs").isEmpty();
        assertThat(jdbc.queryForList(UNCLAIMED_SOURCES)).as("unclaimed sources").isEmpty();
        assertThat(jdbc.queryForList(UNCLAIMED_ARTIFACTS))
                .as("unclaimed artifacts")
                .isEmpty();
        assertThat(jdbc.queryForList(LOST_RESULTS)).as("lost results").isEmpty();
    }
}
