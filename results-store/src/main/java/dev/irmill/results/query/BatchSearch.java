package dev.irmill.results.query;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.Page;
import dev.irmill.pipeline.summary.PassTotal;
import dev.irmill.pipeline.summary.PassTotalsJson;
import dev.irmill.results.batch.Batches;
import java.sql.ResultSet;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Lists batches, and sums up the passes of one. */
@Repository
class BatchSearch {

    private static final int MODULES_PER_QUERY = 2_000;

    private static final String PASSES = """
            SELECT module.id, result.passes
            FROM (SELECT * FROM module WHERE batch_id = ? AND id > ? ORDER BY batch_id, id LIMIT ?) AS module
            LEFT JOIN LATERAL (SELECT passes FROM stage_result
                               WHERE id IN (frontend_result, midend_result, backend_result) OFFSET 0) AS result ON true""";

    private final JdbcClient jdbc;

    BatchSearch(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    Page<Batch> page(BatchFilter filter, Paging paging) {
        long[] cursor = paging.cursor(1);
        Conditions conditions = filter.conditions().add("id < ?", cursor == null ? null : cursor[0]);
        List<Batch> found = jdbc.sql("SELECT * FROM batch WHERE " + conditions.sql() + " ORDER BY id DESC LIMIT ?")
                .params(conditions.arguments())
                .param(paging.size() + 1)
                .query(Batches::read)
                .list();
        return paging.trim(found, batch -> Long.toString(batch.id()));
    }

    /** What each pass did to the batch's modules, the slowest pass first. */
    List<PassTotal> passes(long batch) {
        PassTotal.Sums sums = new PassTotal.Sums();
        AtomicLong last = new AtomicLong();
        long after;
        do {
            after = last.get();
            jdbc.sql(PASSES).params(batch, after, MODULES_PER_QUERY).query((ResultSet row) -> {
                last.accumulateAndGet(row.getLong(1), Math::max);
                String json = row.getString(2);
                if (json != null) {
                    PassTotalsJson.read(json).forEach(sums::add);
                }
            });
        } while (last.get() > after);
        return sums.toList().stream()
                .sorted(Comparator.comparingLong(PassTotal::nanos).reversed())
                .toList();
    }
}
