package dev.irmill.results.flow;

import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.bus.Report;
import dev.irmill.pipeline.bus.StageResult;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.summary.LogSummary;
import java.sql.PreparedStatement;
import java.sql.SQLException;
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
    private static final String INSERT = """
            INSERT INTO stage_result (
                id, key, stage, build, triple, nanos, warnings, ll, obj, asm, log,
                functions, instructions_before, instructions_after, code_size, spills, vgprs, sgprs, digest,
                pass_list, passes, keys, trails)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""";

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
        List<Map.Entry<Long, StageResult>> rows = new ArrayList<>();
        for (Report.Outcome outcome : outcomes) {
            outcome.ran().forEach(result -> rows.add(Map.entry(id(outcome.module(), result.stage()), result)));
        }
        jdbc.batchUpdate(
                INSERT, rows, Math.max(1, rows.size()), (insert, row) -> bind(insert, row.getKey(), row.getValue()));
    }

    private static void bind(PreparedStatement insert, long id, StageResult result) throws SQLException {
        LogSummary summary = result.summary();
        String[] warnings = result.warnings().toArray(String[]::new);
        int column = 1;
        insert.setLong(column++, id);
        insert.setBytes(column++, result.key().bytes());
        insert.setString(column++, result.stage().label());
        insert.setString(column++, result.build());
        insert.setString(column++, result.triple());
        insert.setLong(column++, result.nanos());
        insert.setObject(column++, warnings.length == 0 ? null : warnings);
        for (Hash blob : Arrays.asList(result.ll(), result.obj(), result.asm(), result.log())) {
            insert.setBytes(column++, blob == null ? null : blob.bytes());
        }
        insert.setInt(column++, summary.functions());
        insert.setLong(column++, summary.instructionsBefore());
        insert.setLong(column++, summary.instructionsAfter());
        insert.setLong(column++, summary.codeSize());
        insert.setLong(column++, summary.spills());
        insert.setInt(column++, summary.vgprs());
        insert.setInt(column++, summary.sgprs());
        insert.setLong(column++, summary.digest());
        insert.setString(column++, summary.passList());
        insert.setString(column++, JsonMapper.shared().writeValueAsString(summary.passes()));
        insert.setObject(column++, summary.keys());
        insert.setBytes(column, summary.trails());
    }
}
