package dev.irmill.results.compare;

import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.input.ModuleNames;
import dev.irmill.pipeline.summary.Figure;
import dev.irmill.pipeline.summary.Figures;
import dev.irmill.results.Problems;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.web.server.ResponseStatusException;

/**
 * Reads what a comparison needs of modules and their results, and no more. It goes through every row of two batches,
 * so columns are read by number, and hashes stay bytes.
 */
@Repository
class ComparedRows {
    private static final String MODULES = """
            SELECT id, name, state, target, source, frontend_result, midend_result, backend_result
            FROM module WHERE batch_id = ? ORDER BY batch_id, id""";

    private static final String RESULTS = """
            SELECT id, build, digest, nanos, functions = 0 AND warnings IS NOT NULL, ll, obj, input_digest, counters, %s, %s
            FROM stage_result WHERE id = ANY (?)""";

    private static final int FIRST_DETAIL_COLUMN = 10;
    private static final int FIRST_FIGURE_COLUMN = 13;
    private static final String FIGURES =
            Figure.LOGGED.stream().map(Figure::column).collect(Collectors.joining(", "));
    private static final String IN_BRIEF = RESULTS.formatted("NULL::bytea, NULL::bytea, NULL::bytea", FIGURES);
    private static final String IN_DETAIL = RESULTS.formatted("trails, log, outline", FIGURES);

    /** A result's id is 0, which none has, if that stage made nothing. */
    record Module(
            long id,
            String name,
            String state,
            @Nullable String target,
            byte @Nullable [] source,
            long frontEnd,
            long middle,
            long backEnd) {}

    /**
     * What one stage made. The last three are null unless it was read in detail.
     *
     * @param emptyWithWarning how a toolchain's result looks if irmill could not read it
     */
    record Result(
            long id,
            String build,
            long digest,
            long nanos,
            boolean emptyWithWarning,
            byte @Nullable [] ir,
            byte @Nullable [] object,
            long inputDigest,
            @Nullable String counters,
            Figures figures,
            byte @Nullable [] trails,
            byte @Nullable [] log,
            byte @Nullable [] outline) {}

    private final JdbcClient jdbc;

    ComparedRows(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** All the batch's modules, in the order of their upload, by their names less the extension. */
    Map<String, Module> modulesOf(Batch batch) {
        Map<String, Module> modules = new LinkedHashMap<>(2 * batch.counts().total());
        jdbc.sql(MODULES).param(batch.id()).query(row -> {
            String target = row.getString(4);
            Module module = new Module(
                    row.getLong(1),
                    row.getString(2),
                    row.getString(3).intern(),
                    target == null ? null : target.intern(),
                    row.getBytes(5),
                    row.getLong(6),
                    row.getLong(7),
                    row.getLong(8));
            modules.put(ModuleNames.stem(module.name()), module);
        });
        return modules;
    }

    /** The results of the mid-end and the back ends, by id. */
    Map<Long, Result> resultsOf(List<Module> modules, boolean inDetail) {
        long[] ids = new long[2 * modules.size()];
        for (int i = 0; i < modules.size(); i++) {
            ids[2 * i] = modules.get(i).middle();
            ids[2 * i + 1] = modules.get(i).backEnd();
        }
        Map<Long, Result> results = new HashMap<>(2 * ids.length);
        jdbc.sql(inDetail ? IN_DETAIL : IN_BRIEF).param(ids).query(row -> {
            results.put(row.getLong(1), read(row));
        });
        return results;
    }

    private static Result read(ResultSet row) throws SQLException {
        @Nullable Long[] figures = new Long[Figure.ALL.size()];
        for (int i = 0; i < Figure.LOGGED.size(); i++) {
            long value = row.getLong(FIRST_FIGURE_COLUMN + i);
            figures[Figure.LOGGED.get(i).ordinal()] = row.wasNull() ? null : value;
        }
        return new Result(
                row.getLong(1),
                row.getString(2),
                row.getLong(3),
                row.getLong(4),
                row.getBoolean(5),
                row.getBytes(6),
                row.getBytes(7),
                row.getLong(8),
                row.getString(9),
                Figures.of(figure -> figures[figure.ordinal()]),
                row.getBytes(FIRST_DETAIL_COLUMN),
                row.getBytes(FIRST_DETAIL_COLUMN + 1),
                row.getBytes(FIRST_DETAIL_COLUMN + 2));
    }

    /** How long the front end took, by the id of its result. */
    Map<Long, Long> readingNanosOf(List<Module> modules) {
        Map<Long, Long> nanos = new HashMap<>(2 * modules.size());
        jdbc.sql("SELECT id, nanos FROM stage_result WHERE id = ANY (?)")
                .param(modules.stream().mapToLong(Module::frontEnd).toArray())
                .query(row -> {
                    nanos.put(row.getLong(1), row.getLong(2));
                });
        return nanos;
    }

    String passListOf(Result middle) {
        return jdbc.sql("SELECT pass_list FROM stage_result WHERE id = ?")
                .param(middle.id())
                .query(String.class)
                .optional()
                .orElseThrow(ComparedRows::gone);
    }

    static ResponseStatusException gone() {
        return Problems.notFound("such batch any more");
    }
}
