package dev.irmill.results.query;

import dev.irmill.ir.FailureKind;
import dev.irmill.pipeline.Target;
import dev.irmill.pipeline.Texts;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.Page;
import dev.irmill.pipeline.input.ModuleNames;
import dev.irmill.results.Problems;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Finds modules: those of one batch in the order of their upload, those of many the newest first.
 *
 * <p>A filter by function, pass or rule can be answered in two ways. A common key is soon found by walking the list,
 * where its index would return most of the history. A rare one is the other way round. Statistics cannot tell the two
 * apart for a key that belongs to a joined table, so the search walks a bounded stretch first, and turns to the index
 * if that does not fill the page.
 */
@Repository
public class ModuleSearch {
    /** The walk suffices for a key that at least one module in this many has. */
    private static final int WALK_PER_ITEM = 100;

    private static final int LONGEST_WALK = 20_000;
    private static final List<String> KINDS =
            Stream.of(FailureKind.values()).map(FailureKind::label).toList();
    private static final List<String> TARGETS =
            Stream.of(Target.values()).map(Target::label).toList();

    private static final String HAS_KEY =
            "(SELECT bool_or(? = ANY (keys)) FROM stage_result WHERE id IN (midend_result, backend_result))";

    /** A place in a list of modules. */
    record Position(long batch, long module) {
        static Position of(StoredModule module) {
            return new Position(module.item().batch(), module.item().id());
        }

        /** The place from which a list goes on with this very module. */
        Position justBefore(Filter filter) {
            return new Position(batch, filter.batch() == null ? module + 1 : module - 1);
        }
    }

    private final JdbcClient jdbc;

    ModuleSearch(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** The module, or a 404. */
    public StoredModule get(long id) {
        return select("module.id = ?", List.of(id)).stream()
                .findFirst()
                .orElseThrow(() -> Problems.notFound("module " + id));
    }

    /** The batch's module of that name, whether it came as text or as bitcode, or a 404. */
    public StoredModule named(long batch, String name) {
        String stem = ModuleNames.stem(Texts.storable(name, Integer.MAX_VALUE));
        String[] names = {stem + name.substring(stem.length()), stem + ".ll", stem + ".bc"};
        return select("batch_id = ? AND name = ANY (?)", List.of(batch, names)).stream()
                .findFirst()
                .orElseThrow(() -> Problems.notFound("module " + name + " in batch " + batch));
    }

    /** Refuses a filter that makes no sense, for a caller that must know before it starts to answer. */
    public void check(Filter filter) {
        conditionsOf(filter, null);
    }

    Page<StoredModule> page(Filter filter, Paging paging) {
        long[] cursor = paging.cursor(2);
        Position after = cursor == null ? null : new Position(cursor[0], cursor[1]);
        return paging.trim(find(filter, after, paging.size() + 1), StoredModule::cursor);
    }

    /** Visits all that match, a page at a time. */
    public void forEachPage(Filter filter, int pageSize, Consumer<List<StoredModule>> visitor) {
        List<StoredModule> page = find(filter, null, pageSize);
        visitor.accept(page);
        while (page.size() == pageSize) {
            page = find(filter, Position.of(page.get(pageSize - 1)), pageSize);
            visitor.accept(page);
        }
    }

    List<StoredModule> find(Filter filter, @Nullable Position after, int limit) {
        String order = filter.batch() == null ? "batch_id DESC, module.id DESC" : "batch_id, module.id";
        Conditions conditions = conditionsOf(filter, after);
        String candidates = "SELECT * FROM module WHERE " + conditions.sql() + " ORDER BY " + order + " LIMIT ?";
        List<Long> keys = filter.keys();
        int stretch = keys.isEmpty() ? limit : Math.max(limit, Math.min(limit * WALK_PER_ITEM, LONGEST_WALK));

        Conditions hasKeys = new Conditions();
        keys.forEach(key -> hasKeys.add(HAS_KEY, key));
        String walk = "SELECT id FROM (" + candidates + ") AS module WHERE " + hasKeys.sql();
        List<Long> ids = numbers(
                walk + " ORDER BY " + order + " LIMIT ?",
                conditions.arguments(),
                List.of(stretch),
                hasKeys.arguments(),
                List.of(limit));
        if (ids.size() < limit && !keys.isEmpty() && fills(candidates, conditions, stretch)) {
            ids = throughIndex(keys, conditions, order, limit);
        }
        long[] wanted = ids.stream().mapToLong(Long::longValue).toArray();
        return select("module.id = ANY (?) ORDER BY " + order, List.of(wanted));
    }

    private boolean fills(String candidates, Conditions conditions, int stretch) {
        String count = "SELECT count(*) FROM (" + candidates + ") AS module";
        return numbers(count, conditions.arguments(), List.of(stretch)).get(0) == stretch;
    }

    private List<Long> throughIndex(List<Long> keys, Conditions conditions, String order, int limit) {
        keys.subList(1, keys.size()).forEach(key -> conditions.add(HAS_KEY, key));
        String query = """
                WITH hit AS MATERIALIZED (SELECT id FROM stage_result WHERE keys @> ARRAY[?::bigint])
                SELECT module.id
                FROM hit, LATERAL (SELECT * FROM module WHERE midend_result = hit.id OR backend_result = hit.id
                                   OFFSET 0) AS module
                WHERE\s""";
        String onceEach = " GROUP BY batch_id, module.id ORDER BY " + order + " LIMIT ?";
        return numbers(query + conditions.sql() + onceEach, keys.subList(0, 1), conditions.arguments(), List.of(limit));
    }

    private static Conditions conditionsOf(Filter filter, @Nullable Position after) {
        Conditions conditions = new Conditions()
                .add("batch_id = ?", filter.batch())
                .add("state = ?", Filter.oneOf("state", filter.state(), ModuleItem.STATES))
                .add("error_kind = ?", Filter.oneOf("kind", filter.kind(), KINDS))
                .add("target = ?", Filter.oneOf("target", filter.target(), TARGETS));
        String name = filter.module();
        if (name != null && name.contains("*")) {
            conditions.add("name LIKE ?", name.replaceAll("[\\\\%_]", "\\\\$0").replace('*', '%'));
        } else {
            conditions.add("name = ?", name);
        }

        Conditions onBatch = filter.onBatch();
        if (ModuleItem.PENDING.equals(filter.state())) {
            onBatch.add("state = ?", Batch.RUNNING);
        }
        if (!onBatch.isEmpty()) {
            String batches = "SELECT id FROM batch WHERE " + onBatch.sql();
            conditions.add("batch_id = ANY (ARRAY (" + batches + "))", onBatch.arguments());
        }
        if (after != null && filter.batch() == null) {
            conditions.add("(batch_id, module.id) < (?, ?)", List.of(after.batch(), after.module()));
        } else if (after != null) {
            conditions.add("module.id > ?", after.module());
        }
        return conditions;
    }

    private List<Long> numbers(String query, List<?>... arguments) {
        JdbcClient.StatementSpec statement = jdbc.sql(query);
        for (List<?> some : arguments) {
            statement = statement.params(some);
        }
        return statement.query((row, number) -> row.getLong(1)).list();
    }

    private List<StoredModule> select(String condition, List<?> arguments) {
        return jdbc.sql(StoredModule.SELECT + "WHERE " + condition)
                .params(arguments)
                .query(StoredModule::read)
                .list();
    }
}
