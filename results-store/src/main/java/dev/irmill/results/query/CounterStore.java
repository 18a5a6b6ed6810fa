package dev.irmill.results.query;

import dev.irmill.pipeline.BatchOption;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.CounterTotal;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Sums what a batch's toolchain or the prover counted. */
@Repository
class CounterStore {
    private static final String SUMS = """
            SELECT counter.key, sum(counter.value::bigint)::bigint
            FROM module,
                 LATERAL (SELECT counters FROM stage_result WHERE id IN (midend_result, backend_result) OFFSET 0) AS result,
                 json_each_text(result.counters::json) AS counter
            WHERE batch_id = ? GROUP BY 1 ORDER BY 1""";

    private final JdbcClient jdbc;

    CounterStore(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** By name. */
    List<CounterTotal> of(Batch batch) {
        if (!batch.options().usesToolchain() && !batch.options().isOn(BatchOption.PROVE)) {
            return List.of();
        }
        return jdbc.sql(SUMS)
                .param(batch.id())
                .query((row, number) -> new CounterTotal(row.getString(1), row.getLong(2)))
                .list();
    }
}
