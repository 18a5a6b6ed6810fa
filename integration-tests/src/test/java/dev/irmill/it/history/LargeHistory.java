package dev.irmill.it.history;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import dev.irmill.opt.PassList;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * A long history, made by compiling a few modules for real and copying their rows.
 *
 * <p>Batches alternate between -O2 and -O2 without instcombine, so every function differs between two neighbours. In
 * the first few, only one module in ten alternates. No row is shared, as it would be through the cache. One module in a
 * hundred has failed. Each copy gets as many search keys of its own as it has functions, so that the index is as large
 * as distinct names would make it.
 */
record LargeHistory(List<Long> batches, int modules) {
    static final int FUNCTIONS = 10;

    /** How many batches at the start differ from their neighbours in a tenth of their modules. */
    static final int SIMILAR_BATCHES = 6;

    /** Module 0 of each batch is the only copy of a further template, whose functions are therefore rare. */
    static final int TEMPLATES = 200;

    private static final String BATCH = """
            INSERT INTO batch (label, state, created_at, finished_at, options,
                               total, succeeded, failed)
            SELECT ?, 'done', now() - make_interval(days => ?), now(), options, ?, ?, ?
            FROM batch WHERE id = ? RETURNING id""";

    private static final String COPY = """
            WITH copy AS (
                SELECT ?::bigint AS batch, ?::bigint + number AS id, number, number %% 100 = 99 AS failed,
                       source, source_size, frontend_result, midend_result, backend_result
                FROM generate_series(0, ? - 1) AS number
                JOIN module ON batch_id = CASE WHEN number %% 10 = 0 THEN ? ELSE ? END
                 AND name = 't' || CASE WHEN number = 0 THEN %d ELSE number %% %1$d END || '.ll'
            ), modules AS (
                INSERT INTO module (id, batch_id, name, source, source_size, weight, state, target,
                                    frontend_result, midend_result, backend_result, error_kind, error_message)
                OVERRIDING SYSTEM VALUE
                SELECT id, batch, 'project' || number / 100 || '/m' || number || '.ll', source, source_size, source_size,
                       CASE WHEN failed THEN 'failed' ELSE 'succeeded' END, CASE WHEN NOT failed THEN 'x86_64' END,
                       CASE WHEN NOT failed THEN id * 4 END, CASE WHEN NOT failed THEN id * 4 + 1 END,
                       CASE WHEN NOT failed THEN id * 4 + 2 END,
                       CASE WHEN failed THEN 'unsupported' END, CASE WHEN failed THEN 'a construct in @f' || number END
                FROM copy ORDER BY id
            )
            INSERT INTO stage_result (id, key, stage, build, triple, nanos, ll, obj, log, functions, instructions_before,
                                      instructions_after, code_size, spills, vgprs, sgprs, digest, pass_list, passes, keys, trails,
                                      outline, input_digest)
            SELECT copy.id * 4 + place, sha256(int8send(copy.id * 4 + place)), stage, build, triple, nanos, ll, obj, log,
                   functions, instructions_before, instructions_after, code_size, spills, vgprs, sgprs, digest,
                   pass_list, passes,
                   keys || ARRAY(SELECT hashint8extended(number, own) FROM generate_series(1, functions) AS own WHERE place = 1),
                   trails, outline, input_digest
            FROM copy, LATERAL (VALUES (0, frontend_result), (1, midend_result), (2, backend_result)) AS made (place, result)
            JOIN stage_result ON stage_result.id = result
            WHERE NOT failed ORDER BY 1""".formatted(TEMPLATES);

    static LargeHistory fill(Api api, JdbcTemplate jdbc, int batchCount, int modules) {
        Map<String, byte[]> templates = new TreeMap<>();
        for (int i = 0; i <= TEMPLATES; i++) {
            String text = new String(Programs.program(i, FUNCTIONS - 1), StandardCharsets.UTF_8);
            templates.put(
                    "t" + i + ".ll",
                    Programs.bytes(text.replace("@mix", "@t" + i + "_").replace(", 31", ", 32")));
        }
        String fewer = PassList.level(2).toString().replaceAll(",instcombine(<\\w+>)?", "");
        long[] real = {
            api.compile("opt=2", templates).id(),
            api.compile("passes=" + URLEncoder.encode(fewer, StandardCharsets.UTF_8), templates)
                    .id()
        };

        // Building the index afterwards is quicker, and gives the one that vacuuming would have left.
        String index =
                jdbc.queryForObject("SELECT pg_get_indexdef('stage_result_by_search_key'::regclass)", String.class);
        jdbc.execute("DROP INDEX stage_result_by_search_key");
        List<Long> batches = new ArrayList<>();
        for (int i = 0; i < batchCount; i++) {
            int failed = modules / 100;
            Object[] values = {"night" + i, batchCount - i, modules, modules - failed, failed, real[i % 2]};
            batches.add(jdbc.queryForObject(BATCH, Long.class, values));
            long most = real[i < SIMILAR_BATCHES ? 0 : i % 2];
            jdbc.update(COPY, batches.get(i), 10_000 + (long) i * modules, modules, real[i % 2], most);
        }
        jdbc.execute(index);
        jdbc.execute("VACUUM ANALYZE");
        jdbc.execute("CHECKPOINT");
        System.out.printf(
                "%,d module results of %d functions each, in a database of %s%n",
                jdbc.queryForObject("SELECT count(*) FROM module", Long.class),
                FUNCTIONS,
                jdbc.queryForObject("SELECT pg_size_pretty(pg_database_size(current_database()))", String.class));
        return new LargeHistory(batches, modules);
    }
}
