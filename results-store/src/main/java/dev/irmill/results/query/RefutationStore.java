package dev.irmill.results.query;

import dev.irmill.ir.log.Refutation;
import dev.irmill.pipeline.BatchOption;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.RefutedFunction;
import dev.irmill.pipeline.summary.Refutations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Lists what the prover refuted in a batch. */
@Repository
class RefutationStore {
    private static final String OF_BATCH = """
            SELECT module.id, module.name, result.refutations
            FROM module, LATERAL (SELECT refutations FROM stage_result WHERE id = midend_result OFFSET 0) AS result
            WHERE batch_id = ? AND result.refutations IS NOT NULL ORDER BY module.id""";

    private final JdbcClient jdbc;

    RefutationStore(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** By pass, and then by rules. */
    List<RefutedFunction> of(Batch batch) {
        List<RefutedFunction> found = new ArrayList<>();
        if (batch.options().isOn(BatchOption.PROVE)) {
            jdbc.sql(OF_BATCH).param(batch.id()).query(row -> {
                for (Refutation each : Refutations.read(row.getString(3))) {
                    found.add(new RefutedFunction(
                            each.pass(),
                            each.rules(),
                            row.getLong(1),
                            row.getString(2),
                            each.function(),
                            each.detail()));
                }
            });
        }
        found.sort(Comparator.comparing(RefutedFunction::pass)
                .thenComparing(each -> each.rules().toString()));
        return found;
    }
}
