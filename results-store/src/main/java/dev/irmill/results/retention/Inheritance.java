package dev.irmill.results.retention;

import dev.irmill.pipeline.blob.Claims;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.blob.Holder;
import dev.irmill.pipeline.bus.StageResult;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Settles the results of a deleted batch. Each result belongs to one batch, whose claims keep its blobs: at first the
 * batch that made it, so that a cache hit writes nothing. When that is deleted, the result goes to another batch that
 * uses it, or is deleted too. Callers hold the {@link ResultsLock} alone.
 */
final class Inheritance {
    private static final int RESULTS_AT_ONCE = 500;

    private static final String HEIRS = """
            SELECT result.id, ll, obj, asm, log,
                   (SELECT batch_id FROM module
                    WHERE %s = result.id AND batch_id <> ALL (ARRAY (SELECT id FROM deleted_batch)) LIMIT 1) AS heir
            FROM stage_result AS result WHERE id = ANY (?) AND id %% %d = %d""";

    /** The column that refers to a result, by its place among those of a module. */
    private static final List<String> LINKS = List.of("frontend_result", "midend_result", "backend_result");

    private static final String TAKE_INHERITED = """
            DELETE FROM inherited_result WHERE batch_id = ? AND result_id = ANY (ARRAY (
                SELECT result_id FROM inherited_result WHERE batch_id = ? ORDER BY batch_id, result_id LIMIT ?))
            RETURNING result_id""";

    /** What one batch inherits. */
    private record Share(List<Long> results, List<Hash> blobs) {
        void add(ResultSet result) throws SQLException {
            results.add(result.getLong("id"));
            for (String column : List.of("ll", "obj", "asm", "log")) {
                byte[] hash = result.getBytes(column);
                if (hash != null) {
                    blobs.add(Hash.fromBytes(hash));
                }
            }
        }
    }

    private final JdbcTemplate jdbc;
    private final Claims claims;

    Inheritance(JdbcTemplate jdbc, Claims claims) {
        this.jdbc = jdbc;
        this.claims = claims;
    }

    void settleMadeBy(List<Long> modules) {
        settle(modules.stream()
                .flatMapToLong(module ->
                        LongStream.range(0, LINKS.size()).map(place -> module * StageResult.IDS_PER_MODULE + place))
                .toArray());
    }

    /** Returns whether the batch had any left. */
    boolean settleSomeInheritedBy(long batch) {
        List<Long> results = jdbc.query(TAKE_INHERITED, (row, number) -> row.getLong(1), batch, batch, RESULTS_AT_ONCE);
        if (!results.isEmpty()) {
            settle(toArray(results));
        }
        return !results.isEmpty();
    }

    private void settle(long[] results) {
        List<Long> unused = new ArrayList<>();
        Map<Long, Share> shares = new HashMap<>();
        for (int place = 0; place < LINKS.size(); place++) {
            String heirs = HEIRS.formatted(LINKS.get(place), StageResult.IDS_PER_MODULE, place);
            jdbc.query(heirs, query -> query.setObject(1, results), row -> {
                Long heir = row.getObject("heir", Long.class);
                if (heir == null) {
                    unused.add(row.getLong("id"));
                } else {
                    shares.computeIfAbsent(heir, batch -> new Share(new ArrayList<>(), new ArrayList<>()))
                            .add(row);
                }
            });
        }
        jdbc.update("DELETE FROM stage_result WHERE id = ANY (?)", delete -> delete.setObject(1, toArray(unused)));

        claims.lock(shares.values().stream()
                .flatMap(share -> share.blobs().stream())
                .toList());
        shares.forEach((heir, share) -> {
            jdbc.update("INSERT INTO inherited_result SELECT ?, unnest(?::bigint[])", heir, toArray(share.results()));
            claims.share(new Holder.Batch(heir), share.blobs());
        });
    }

    private static long[] toArray(List<Long> ids) {
        return ids.stream().mapToLong(Long::longValue).toArray();
    }
}
