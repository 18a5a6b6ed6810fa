package dev.irmill.results.query;

import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.blob.Hash;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A module with what leads to its details.
 *
 * @param source null if it was too large to store
 * @param passList the mid-level passes that it went through
 * @param unread whether a toolchain made IR that irmill could not read, so that no function is known
 */
public record StoredModule(
        ModuleItem item,
        @Nullable Hash source,
        String passList,
        boolean unread,
        @Nullable Result middle,
        @Nullable Result backEnd) {

    /**
     * A row of {@code stage_result}.
     *
     * @param digest see {@link LogSummary}
     */
    public record Result(long id, String build, long digest) {}

    /** {@code OFFSET 0} keeps each lookup a lookup: to scan the whole history for a join is never right here. */
    static final String SELECT = """
            SELECT module.*, batch.label, batch.created_at,
                   middle.build, middle.digest, middle.pass_list,
                   batch.toolchain <> '' AND middle.functions = 0 AND middle.warned AS unread,
                   middle.functions, middle.instructions_before, middle.instructions_after,
                   back.build AS back_build, back.digest AS back_digest, back.has_obj, back.has_asm,
                   back.code_size, back.spills, back.vgprs, back.sgprs,
                   coalesce(front.nanos, 0) + middle.nanos + coalesce(back.nanos, 0) AS nanos
            FROM module
            JOIN batch ON batch.id = module.batch_id
            LEFT JOIN LATERAL (SELECT nanos FROM stage_result WHERE id = frontend_result OFFSET 0) AS front ON true
            LEFT JOIN LATERAL (SELECT build, digest, nanos, pass_list, warnings IS NOT NULL AS warned,
                                      functions, instructions_before, instructions_after
                               FROM stage_result WHERE id = midend_result OFFSET 0) AS middle ON true
            LEFT JOIN LATERAL (SELECT build, digest, nanos, code_size, spills, vgprs, sgprs,
                                      obj IS NOT NULL AS has_obj, asm IS NOT NULL AS has_asm
                               FROM stage_result WHERE id = backend_result OFFSET 0) AS back ON true
            """;

    static StoredModule read(ResultSet row, int number) throws SQLException {
        Result middle = result(row, "midend_result", "build", "digest");
        Result backEnd = result(row, "backend_result", "back_build", "back_digest");
        Hash source = Hash.fromColumn(row.getBytes("source"));
        ModuleItem item = new ModuleItem(
                row.getLong("id"),
                row.getLong("batch_id"),
                row.getString("label"),
                row.getTimestamp("created_at").toInstant(),
                row.getString("name"),
                row.getString("state"),
                row.getBoolean("cached"),
                row.getString("target"),
                row.getLong("source_size"),
                failure(row),
                row.getObject("functions", Integer.class),
                middle == null ? null : figures(row),
                middle == null ? null : middle.build(),
                artifacts(row, source != null, middle != null));
        String passList = middle == null ? "" : row.getString("pass_list");
        return new StoredModule(item, source, passList, row.getBoolean("unread"), middle, backEnd);
    }

    private static @Nullable Result result(ResultSet row, String id, String build, String digest) throws SQLException {
        String builtBy = row.getString(build);
        return builtBy == null ? null : new Result(row.getLong(id), builtBy, row.getLong(digest));
    }

    private static @Nullable Failure failure(ResultSet row) throws SQLException {
        String kind = row.getString("error_kind");
        if (kind == null) {
            return null;
        }
        return new Failure(
                kind,
                row.getString("error_message"),
                row.getObject("error_line", Integer.class),
                row.getObject("error_column", Integer.class),
                row.getString("error_source_line"),
                row.getString("error_trace"));
    }

    private static Figures figures(ResultSet row) throws SQLException {
        return new Figures(
                row.getLong("instructions_before"),
                row.getLong("instructions_after"),
                row.getObject("code_size", Long.class),
                row.getObject("spills", Long.class),
                Figures.registers(row.getInt("vgprs")),
                Figures.registers(row.getInt("sgprs")),
                row.getLong("nanos"));
    }

    private static List<String> artifacts(ResultSet row, boolean stored, boolean optimized) throws SQLException {
        List<String> kinds = new ArrayList<>();
        for (ArtifactKind kind : ArtifactKind.values()) {
            boolean exists = switch (kind) {
                case SOURCE -> stored;
                case LL, LOG -> optimized;
                case OBJ -> row.getBoolean("has_obj");
                case ASM -> row.getBoolean("has_asm");
            };
            if (exists) {
                kinds.add(kind.label());
            }
        }
        return kinds;
    }

    String cursor() {
        return item.batch() + "." + item.id();
    }
}
