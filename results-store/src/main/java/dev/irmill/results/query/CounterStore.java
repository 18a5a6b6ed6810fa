package dev.irmill.results.query;

import dev.irmill.pipeline.summary.Counters;
import java.sql.ResultSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads what toolchains counted. */
@Repository
public class CounterStore {
    private static final String OF_MODULES = """
            SELECT module.id, result.counters
            FROM module, LATERAL (SELECT counters FROM stage_result
                                  WHERE id IN (midend_result, backend_result) OFFSET 0) AS result
            WHERE module.id = ANY (?) AND counters IS NOT NULL""";

    private final JdbcClient jdbc;

    CounterStore(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** By the module's id, the counters of its stages together. A module that has none is left out. */
    public Map<Long, Map<String, Long>> of(List<StoredModule> modules) {
        Map<Long, Map<String, Long>> found = new HashMap<>();
        jdbc.sql(OF_MODULES)
                .param(modules.stream().mapToLong(module -> module.item().id()).toArray())
                .query((ResultSet row) -> {
                    Counters.addTo(found.computeIfAbsent(row.getLong(1), id -> new HashMap<>()), row.getString(2));
                });
        return found;
    }
}
