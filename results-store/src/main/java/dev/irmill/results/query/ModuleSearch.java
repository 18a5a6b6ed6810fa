package dev.irmill.results.query;

import dev.irmill.ir.FailureKind;
import dev.irmill.pipeline.Target;
import dev.irmill.pipeline.Texts;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.api.Page;
import dev.irmill.pipeline.input.ModuleNames;
import dev.irmill.results.Problems;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Finds modules: those of one batch in the order of their upload, those of many the newest first. */
@Repository
public class ModuleSearch {
    private static final List<String> KINDS =
            Stream.of(FailureKind.values()).map(FailureKind::label).toList();
    private static final List<String> TARGETS =
            Stream.of(Target.values()).map(Target::label).toList();

    /** A place in a list of modules. */
    record Position(long batch, long module) {
        static Position of(StoredModule module) {
            return new Position(module.item().batch(), module.item().id());
        }

        /** Null for the first page. */
        static @Nullable Position of(Paging paging) {
            long[] cursor = paging.cursor(2);
            return cursor == null ? null : new Position(cursor[0], cursor[1]);
        }

        /** The place from which a list goes on with this very module. */
        Position justBefore(Filter filter) {
            return new Position(batch, filter.batch() == null ? module + 1 : module - 1);
        }
    }

    private final ModuleRows rows;
    private final KeySearch byKeys;

    ModuleSearch(JdbcClient jdbc) {

        this.rows = new ModuleRows(jdbc);
        this.byKeys = new KeySearch(jdbc);
    }

    /** The module, or a 404. */
    public StoredModule get(long id) {
        return rows.select("module.id = ?", List.of(id)).stream()
                .findFirst()
                .orElseThrow(() -> Problems.notFound("module " + id));
    }

    /** Those of the modules that exist, by id. */
    public Map<Long, StoredModule> get(long[] ids) {
        Map<Long, StoredModule> found = new HashMap<>();
        rows.select("module.id = ANY (?)", List.of(ids))
                .forEach(module -> found.put(module.item().id(), module));
        return found;
    }

    /** The batch's module of that name, whether it came as text or as bitcode, or a 404. */
    public StoredModule named(long batch, String name) {
        return rows.select("batch_id = ? AND name = ANY (?)", List.of(batch, spellingsOf(name))).stream()
                .findFirst()
                .orElseThrow(() -> Problems.notFound("module " + name + " in batch " + batch));
    }

    private static String[] spellingsOf(String name) {
        String stem = ModuleNames.stem(storable(name));
        return new String[] {storable(name), stem + ".ll", stem + ".bc"};
    }

    private static String storable(String name) {
        return Texts.storable(name, Integer.MAX_VALUE);
    }

    /** The filter, matching by parts each of its names that nothing has; null if there is none, or it says how. */
    @Nullable
    Filter loosened(Filter filter) {
        if (filter.match() != null) {
            return null;
        }
        List<String> unknown = new ArrayList<>();
        filter.names().forEach((parameter, name) -> {
            if (find(Filter.naming(parameter, name), null, 1).isEmpty()) {
                unknown.add(parameter);
            }
        });
        return unknown.isEmpty() ? null : filter.matching(String.join(",", unknown));
    }

    /** Refuses a filter that makes no sense, for a caller that must know before it starts to answer. */
    public void check(Filter filter) {
        conditionsOf(filter, null);
    }

    /** @param eitherForm whether a name also finds the module where it came as bitcode rather than text, or the reverse */
    Page<StoredModule> page(Filter filter, Paging paging, boolean eitherForm) {
        return paging.trim(find(filter, Position.of(paging), paging.size() + 1, eitherForm), StoredModule::cursor);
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
        return find(filter, after, limit, false);
    }

    private List<StoredModule> find(Filter filter, @Nullable Position after, int limit, boolean eitherForm) {
        String order = filter.batch() == null ? "batch_id DESC, module.id DESC" : "batch_id, module.id";
        if (filter.keys().isEmpty()) {
            Conditions conditions = conditionsOf(filter, after, eitherForm);
            List<Object> arguments = new ArrayList<>(conditions.arguments());
            arguments.add(limit);
            String first = "SELECT id FROM module WHERE " + conditions.sql() + " ORDER BY " + order + " LIMIT ?";
            return rows.select("module.id = ANY (ARRAY (" + first + ")) ORDER BY " + order, arguments);
        }
        List<Long> ids =
                byKeys.find(filter.keys(), from -> conditionsOf(filter, from, eitherForm), order, after, limit);
        long[] wanted = ids.stream().mapToLong(Long::longValue).toArray();
        return rows.select("module.id = ANY (?) ORDER BY " + order, List.of(wanted));
    }

    private static Conditions conditionsOf(Filter filter, @Nullable Position after) {
        return conditionsOf(filter, after, false);
    }

    private static Conditions conditionsOf(Filter filter, @Nullable Position after, boolean eitherForm) {
        Conditions conditions = new Conditions()
                .add("batch_id <> ALL (ARRAY (TABLE deleted_batch))", List.of())
                .add("batch_id = ?", filter.batch())
                .add("state = ?", Filter.oneOf("state", filter.state(), ModuleItem.STATES))
                .add("error_kind = ?", Filter.oneOf("kind", filter.kind(), KINDS))
                .add("target = ?", Filter.oneOf("target", filter.target(), TARGETS));
        filter.checkMatch();
        String name = filter.module();
        if (name != null && filter.isByParts(Filter.MODULE)) {
            conditions.add("name ILIKE ?", "%" + NameMatch.likePattern(name) + "%");
        } else if (name != null && name.contains("*")) {
            conditions.add("name LIKE ?", NameMatch.likePattern(name));
        } else if (name != null && eitherForm) {
            conditions.add("name IN (?, ?, ?)", List.of(spellingsOf(name)));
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
}
