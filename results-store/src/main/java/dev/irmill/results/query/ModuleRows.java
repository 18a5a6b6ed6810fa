package dev.irmill.results.query;

import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.summary.Figure;
import dev.irmill.pipeline.summary.Figures;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Reads modules, and then their results. A join would descend the index three times for each module, while a list of
 * ids, most of which are neighbours, is one walk along it at half the cost.
 */
final class ModuleRows {
    private static final String MODULES = """
            SELECT module.id, batch_id, name, module.state, module.cached, module.target, source, source_size,
                   frontend_result, midend_result, backend_result,
                   error_kind, error_message, error_line, error_column, error_source_line, error_trace,
                   batch.label, batch.created_at
            FROM module JOIN batch ON batch.id = module.batch_id
            WHERE\s""";

    private static final String RESULTS =
            """
            SELECT id, build, digest, nanos, pass_list, functions, %s, obj, asm IS NOT NULL AS has_asm, ll
            FROM stage_result WHERE id = ANY (?)""".formatted(Figure.LOGGED.stream().map(Figure::column).collect(Collectors.joining(", ")));

    /** A result's id is 0, which none has, if that stage made nothing. */
    private record ModuleRow(
            long id,
            long batch,
            String label,
            Instant createdAt,

            String name,
            String state,
            boolean cached,
            @Nullable String target,
            @Nullable Hash source,
            long sourceBytes,
            @Nullable Failure error,
            long frontEnd,
            long middle,
            long backEnd) {}

    private record ResultRow(
            StoredModule.Result identity,
            long nanos,
            String passList,

            int functions,
            Figures figures,

            boolean hasAsm) {}

    private final JdbcClient jdbc;

    ModuleRows(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** The modules that meet a condition on {@code module} and {@code batch}, which may end in an order. */
    List<StoredModule> select(String condition, List<?> arguments) {
        List<ModuleRow> modules = jdbc.sql(MODULES + condition)
                .params(arguments)
                .query((row, number) -> readModule(row))
                .list();
        Map<Long, ResultRow> results = byId(
                RESULTS,
                modules.stream().flatMapToLong(module -> LongStream.of(module.middle(), module.backEnd())),
                (row, number) -> readResult(row));
        Map<Long, Long> readingNanos = byId(
                "SELECT id, nanos FROM stage_result WHERE id = ANY (?)",
                modules.stream().mapToLong(ModuleRow::frontEnd),
                (row, number) -> row.getLong("nanos"));
        return modules.stream()
                .map(module -> join(module, readingNanos.getOrDefault(module.frontEnd(), 0L), results))
                .toList();
    }

    private <T> Map<Long, T> byId(String query, LongStream ids, RowMapper<T> mapper) {
        Map<Long, T> found = new HashMap<>();
        jdbc.sql(query).param(ids.toArray()).query(row -> {
            found.put(row.getLong("id"), mapper.mapRow(row, found.size()));
        });
        return found;
    }

    private static ModuleRow readModule(ResultSet row) throws SQLException {
        return new ModuleRow(
                row.getLong("id"),
                row.getLong("batch_id"),
                row.getString("label"),
                row.getObject("created_at", OffsetDateTime.class).toInstant(),
                row.getString("name"),
                row.getString("state"),
                row.getBoolean("cached"),
                row.getString("target"),
                Hash.fromColumn(row.getBytes("source")),
                row.getLong("source_size"),
                readFailure(row),
                row.getLong("frontend_result"),
                row.getLong("midend_result"),
                row.getLong("backend_result"));
    }

    private static @Nullable Failure readFailure(ResultSet row) throws SQLException {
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

    private static ResultRow readResult(ResultSet row) throws SQLException {
        return new ResultRow(
                new StoredModule.Result(
                        row.getLong("id"),
                        row.getString("build"),
                        row.getLong("digest"),
                        Hash.fromColumn(row.getBytes("obj")),
                        Hash.fromColumn(row.getBytes("ll"))),
                row.getLong("nanos"),
                row.getString("pass_list"),
                row.getInt("functions"),
                readFigures(row),
                row.getBoolean("has_asm"));
    }

    private static Figures readFigures(ResultSet row) throws SQLException {
        Map<Figure, @Nullable Long> values = new EnumMap<>(Figure.class);
        for (Figure figure : Figure.LOGGED) {
            long value = row.getLong(figure.column());
            values.put(figure, row.wasNull() ? null : value);
        }
        return Figures.of(values::get);
    }

    private static StoredModule join(ModuleRow module, long readingNanos, Map<Long, ResultRow> results) {
        ResultRow middle = results.get(module.middle());
        ResultRow backEnd = results.get(module.backEnd());
        ModuleItem item = new ModuleItem(
                module.id(),
                module.batch(),
                module.label(),
                module.createdAt(),
                module.name(),
                module.state(),
                module.cached(),
                module.target(),
                module.sourceBytes(),
                module.error(),
                middle == null ? null : middle.functions(),
                middle == null ? null : figures(readingNanos, middle, backEnd),
                middle == null ? null : middle.identity().build(),
                artifacts(module, middle, backEnd));
        return new StoredModule(
                item,
                module.source(),
                middle == null ? "" : middle.passList(),
                middle == null ? null : middle.identity(),
                backEnd == null ? null : backEnd.identity());
    }

    private static Figures figures(long readingNanos, ResultRow middle, @Nullable ResultRow backEnd) {
        long nanos = readingNanos + middle.nanos() + (backEnd == null ? 0 : backEnd.nanos());
        return Figures.ofModule(middle.figures(), backEnd == null ? null : backEnd.figures(), nanos);
    }

    private static List<String> artifacts(ModuleRow module, @Nullable ResultRow middle, @Nullable ResultRow backEnd) {
        List<String> kinds = new ArrayList<>();
        for (ArtifactKind kind : ArtifactKind.values()) {
            boolean exists = switch (kind) {
                case SOURCE -> module.source() != null;
                case LL, LOG -> middle != null;
                case OBJ -> backEnd != null && backEnd.identity().object() != null;
                case ASM -> backEnd != null && backEnd.hasAsm();
            };
            if (exists) {
                kinds.add(kind.label());
            }
        }
        return kinds;
    }
}
