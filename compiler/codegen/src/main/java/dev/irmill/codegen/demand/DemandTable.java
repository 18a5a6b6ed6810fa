package dev.irmill.codegen.demand;

import dev.irmill.ir.IrModule;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one target does with each thing that a module can ask for.
 *
 * <p>The first row that covers a demand decides. A demand that no row covers is refused, unless it is a string that
 * means nothing to LLVM: then it is some tool's annotation, or is meant for another target.
 */
public final class DemandTable {
    private static final String ANY_REST = "*";

    private final Map<Subject, Map<String, List<Row>>> byName = new EnumMap<>(Subject.class);
    private final List<Row> withPrefixes = new ArrayList<>();

    /** The target's own rows come before those that all targets share. */
    public DemandTable(Row... own) {
        for (Row row : own) {
            add(row);
        }
        for (Row row : CommonDemands.ROWS) {
            add(row);
        }
    }

    private void add(Row row) {
        Map<String, List<Row>> named = byName.computeIfAbsent(row.subject(), unused -> new HashMap<>());
        for (String name : row.names()) {
            if (name.endsWith(ANY_REST)) {
                withPrefixes.add(row);
            } else {
                named.computeIfAbsent(name, unused -> new ArrayList<>(1)).add(row);
            }
        }
    }

    /** Adds each demand of the module that is refused. */
    public void check(IrModule module, Refusals refusals) {
        new ModuleWalk(module, this, refusals).run();
    }

    /** The names of {@link Vocabulary} that have no row. They are refused, but nobody decided so: tests want none. */
    public List<String> unplaced() {
        List<String> missing = new ArrayList<>();
        for (Subject subject : Subject.values()) {
            for (String name : Vocabulary.of(subject)) {
                if (!places(subject, name)) {
                    missing.add(subject.describe(name, ""));
                }
            }
        }
        return missing;
    }

    public boolean places(Subject subject, String name) {
        return !rowsFor(subject, name).isEmpty();
    }

    /** The advice for a demand that is refused, which may be empty; null for one that is not. */
    @Nullable
    String objectionTo(Demand demand) {
        List<Row> rows = rowsFor(demand.subject(), demand.name());
        for (Row row : rows) {
            if (row.covers(demand)) {
                return row.verdict() == Row.Verdict.REFUSED ? row.reason() : null;
            }
        }
        boolean meaningful = !rows.isEmpty()
                || demand.subject().isClosed()
                || Vocabulary.of(demand.subject()).contains(demand.name());
        return meaningful ? "" : null;
    }

    private List<Row> rowsFor(Subject subject, String name) {
        List<Row> rows = byName.getOrDefault(subject, Map.of()).get(name);
        if (rows != null) {
            return rows;
        }
        List<Row> matching = new ArrayList<>(0);
        for (Row row : withPrefixes) {
            if (row.subject() == subject && hasPrefixOf(row, name)) {
                matching.add(row);
            }
        }
        return matching;
    }

    private static boolean hasPrefixOf(Row row, String name) {
        for (String pattern : row.names()) {
            if (pattern.endsWith(ANY_REST) && name.regionMatches(0, pattern, 0, pattern.length() - 1)) {
                return true;
            }
        }
        return false;
    }
}
