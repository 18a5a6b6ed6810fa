package dev.irmill.results.query;

import dev.irmill.results.query.ModuleSearch.Position;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Finds the first modules of a list whose results have some search keys: a function, a pass or a rule.
 *
 * <p>For a rare key the index gives all results that have it, and their modules are sorted. For a common one that would
 * be most of the history, so the list is walked a stretch at a time, and the index is asked only about the eras that
 * the stretch's results belong to. Statistics cannot tell the two apart, so the search starts to walk, and counts the
 * key's results if that yields too little.
 */
final class KeySearch {
    /** A key is rare if no more results than this have it. */
    private static final int RARE = 2_000;

    private static final int FIRST_STRETCH_PER_ITEM = 4;
    private static final int GROWTH = 20;
    private static final int LONGEST_STRETCH = 4_000;

    /** Counting a key's results costs about as much as walking so many long stretches. */
    private static final int STRETCHES_PER_COUNT = 6;

    /** As in the index. */
    private static final int ERA_SHIFT = 12;

    private static final String HITS_IN_ERAS =
            "SELECT id FROM stage_result WHERE keys @> ARRAY[?::bigint] AND ARRAY[id >> %d] && ?::bigint[]"
                    .formatted(ERA_SHIFT);

    /** Materialized, so that the planner does not see the limit and hope for an early end of a scan of the table. */
    private static final String FIRST_HITS = """
            WITH hit AS MATERIALIZED (SELECT id FROM stage_result WHERE keys @> ARRAY[?::bigint] AND %s)
            SELECT id FROM hit LIMIT ?""";

    /** The index lists all hits before it gives the first, so a look at 32 eras comes before one at all of them. */
    private static final String IN_SAMPLE = """
            ARRAY[id >> %1$d] && ARRAY(
                SELECT generate_series(0, last, last / 32 + 1)
                FROM (SELECT max(id) >> %1$d AS last FROM stage_result) AS eras)""".formatted(ERA_SHIFT);

    private static final int RARE_IN_SAMPLE = RARE / 4;

    private static final String OF_RESULTS = """
            SELECT batch_id, module.id, midend_result, backend_result
            FROM unnest(?::bigint[]) AS hit (id),
                 LATERAL (SELECT * FROM module WHERE midend_result = hit.id OR backend_result = hit.id OFFSET 0) AS module
            WHERE %s GROUP BY 1, 2, 3, 4 ORDER BY %s""";

    private static final String IN_ORDER =
            "SELECT batch_id, id, midend_result, backend_result FROM module WHERE %s ORDER BY %s LIMIT ?";

    /** A module with the ids of its results, which are 0 for a stage that made none. */
    private record Candidate(Position position, long middle, long backEnd) {}

    private final JdbcClient jdbc;

    KeySearch(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /**
     * The ids of the first modules that have all of the keys.
     *
     * @param list the conditions on the list's modules past a position
     */
    List<Long> find(
            List<Long> keys,
            Function<@Nullable Position, Conditions> list,
            String order,
            @Nullable Position after,
            int limit) {
        int length = limit * FIRST_STRETCH_PER_ITEM;
        List<Candidate> stretch = stretch(list.apply(after), order, length);
        List<Candidate> found = new ArrayList<>(having(keys, stretch));
        boolean slow = false;
        boolean knownCommon = false;
        while (found.size() < limit && stretch.size() == length) {
            Conditions rest = list.apply(stretch.get(length - 1).position());
            if (slow && !knownCommon) {
                List<Candidate> ofRareKey = ofRareKey(keys, rest, order);
                if (ofRareKey != null) {
                    found.addAll(keys.size() == 1 ? ofRareKey : having(keys, ofRareKey));
                    break;
                }
                knownCommon = true;
            }
            length = Math.min(length * GROWTH, LONGEST_STRETCH);
            stretch = stretch(rest, order, length);
            List<Candidate> hits = having(keys, stretch);
            found.addAll(hits);
            slow = hits.size() * STRETCHES_PER_COUNT < limit - found.size();
        }
        return found.stream()
                .limit(limit)
                .map(module -> module.position().module())
                .toList();
    }

    private List<Candidate> stretch(Conditions conditions, String order, int length) {
        return candidates(jdbc.sql(IN_ORDER.formatted(conditions.sql(), order))
                .params(conditions.arguments())
                .param(length));
    }

    /** All of the list's modules that have one of the keys, if one is rare; otherwise null. */
    private @Nullable List<Candidate> ofRareKey(List<Long> keys, Conditions conditions, String order) {
        for (long key : keys) {
            if (firstHits(key, IN_SAMPLE, RARE_IN_SAMPLE + 1).size() > RARE_IN_SAMPLE) {
                continue;
            }
            List<Long> hits = firstHits(key, "true", RARE + 1);
            if (hits.size() <= RARE) {
                return candidates(jdbc.sql(OF_RESULTS.formatted(conditions.sql(), order))
                        .param(hits.stream().mapToLong(Long::longValue).toArray())
                        .params(conditions.arguments()));
            }
        }
        return null;
    }

    private List<Long> firstHits(long key, String condition, int limit) {
        return ids(jdbc.sql(FIRST_HITS.formatted(condition)).param(key).param(limit));
    }

    private List<Candidate> having(List<Long> keys, List<Candidate> modules) {
        List<Candidate> left = modules;
        for (int i = 0; i < keys.size() && !left.isEmpty(); i++) {
            long[] eras = left.stream()
                    .flatMapToLong(module -> LongStream.of(module.middle(), module.backEnd()))
                    .filter(result -> result != 0)
                    .map(result -> result >> ERA_SHIFT)
                    .distinct()
                    .toArray();
            Set<Long> hits =
                    new HashSet<>(ids(jdbc.sql(HITS_IN_ERAS).param(keys.get(i)).param(eras)));
            left = left.stream()
                    .filter(module -> hits.contains(module.middle()) || hits.contains(module.backEnd()))
                    .toList();
        }
        return left;
    }

    private static List<Candidate> candidates(JdbcClient.StatementSpec query) {
        return query.query((row, number) ->
                        new Candidate(new Position(row.getLong(1), row.getLong(2)), row.getLong(3), row.getLong(4)))
                .list();
    }

    private static List<Long> ids(JdbcClient.StatementSpec query) {
        return query.query((row, number) -> row.getLong(1)).list();
    }
}
