package dev.irmill.results.flow;

import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.bus.Report;
import dev.irmill.pipeline.bus.StageResult;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.summary.LogSummary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.json.JsonMapper;

/** The {@code stage_result} table, which is the history's substance and the cache at once. */
@Repository
class StageResults {
    private record Row(long id, StageResult result) {
        LogSummary summary() {
            return result.summary();
        }
    }

    /** Lists travel as JSON, since the rows of an array must all have one length. */
    private static final Columns<Row> ROWS = new Columns<Row>()
            .number("id", Row::id)
            .hash("key", row -> row.result().key())
            .text("stage", row -> row.result().stage().label())
            .text("build", row -> row.result().build())
            .text("triple", row -> row.result().triple())
            .number("nanos", row -> row.result().nanos())
            .text("warnings", row -> jsonUnlessEmpty(row.result().warnings()))
            .hash("ll", row -> row.result().ll())
            .hash("obj", row -> row.result().obj())
            .hash("asm", row -> row.result().asm())
            .hash("log", row -> row.result().log())
            .number("functions", row -> row.summary().functions())
            .figures(row -> row.summary().figures())
            .number("digest", row -> row.summary().digest())
            .text("pass_list", row -> row.summary().passList())
            .text("passes", row -> row.summary().passes())
            .text("keys", row -> Arrays.toString(row.summary().keys()))
            .bytes("trails", row -> row.summary().trails())
            .bytes("outline", row -> row.result().outline())
            .number("input_digest", row -> row.summary().inputDigest())
            .text("counters", row -> row.summary().counters())
            .text("refutations", row -> row.summary().refutations());

    private static final String INSERT = ROWS.insertInto(
            "stage_result",
            Map.of(
                    "warnings",
                    "nullif(ARRAY (SELECT json_array_elements_text(warnings::json)), '{}')",
                    "keys",
                    "('{' || btrim(keys, '[]') || '}')::bigint[]"));

    /** A stored result, with as much of it as the next stage needs. */
    record Hit(long id, String triple, @Nullable Hash ll) {}

    private final JdbcTemplate jdbc;

    StageResults(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** A result is numbered after the module that made it, which spares a round trip to learn its id. */
    static long id(long module, StageKind stage) {
        int place = switch (stage) {
            case FRONTEND -> 0;
            case MIDEND -> 1;
            case BACKEND_X86, BACKEND_AMDGPU -> 2;
        };
        return module * StageResult.IDS_PER_MODULE + place;
    }

    /** The newest result for each key that has one. */
    Map<Hash, Hit> find(Collection<Hash> keys) {
        Map<Hash, Hit> hits = new HashMap<>();
        if (keys.isEmpty()) {
            return hits;
        }
        jdbc.query("""
                SELECT wanted.key, hit.* FROM unnest(?::bytea[]) AS wanted (key),
                LATERAL (SELECT id, triple, ll FROM stage_result
                         WHERE key = wanted.key ORDER BY key DESC, id DESC LIMIT 1) AS hit""", query -> query.setObject(1, Hash.toSqlArray(keys)), row -> {
            Hit hit = new Hit(row.getLong("id"), row.getString("triple"), Hash.fromColumn(row.getBytes("ll")));
            hits.put(Hash.fromBytes(row.getBytes("key")), hit);
        });
        return hits;
    }

    void add(List<Report.Outcome> outcomes) {
        List<Row> rows = new ArrayList<>();
        for (Report.Outcome outcome : outcomes) {
            outcome.ran().forEach(result -> rows.add(new Row(id(outcome.module(), result.stage()), result)));
        }
        ROWS.update(jdbc, INSERT, rows);
    }

    private static @Nullable String jsonUnlessEmpty(List<String> texts) {
        return texts.isEmpty() ? null : JsonMapper.shared().writeValueAsString(texts);
    }
}
