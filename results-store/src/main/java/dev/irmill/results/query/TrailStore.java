package dev.irmill.results.query;

import dev.irmill.ir.log.PassLogJson;
import dev.irmill.pipeline.blame.ModuleTrails;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.summary.Trail;
import dev.irmill.pipeline.summary.TrailCodec;
import dev.irmill.results.Problems;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.util.ConcurrentLruCache;

/** Reads modules' trails: from their rows, or from their logs where a row holds none that this release can read. */
@Repository
public class TrailStore {
    /** Only large modules are read from their logs, and whoever looks at one looks at it several times. */
    private static final int REMEMBERED_LOGS = 16;

    private record Row(long id, byte[] packed, byte @Nullable [] log) {}

    private final JdbcClient jdbc;
    private final BlobStore blobs;
    private final ConcurrentLruCache<Hash, List<Trail>> parsed;

    TrailStore(JdbcClient jdbc, BlobStore blobs) {
        this.jdbc = jdbc;
        this.blobs = blobs;
        this.parsed = new ConcurrentLruCache<>(REMEMBERED_LOGS, this::parse);
    }

    public ModuleTrails of(StoredModule module) {
        return fetch(List.of(module)).of(module);
    }

    /** Fetches the rows of many modules in one round trip. */
    public Fetched fetch(List<StoredModule> modules) {
        long[] ids = modules.stream()
                .flatMap(module -> Stream.of(module.middle(), module.backEnd()))
                .filter(Objects::nonNull)
                .mapToLong(StoredModule.Result::id)
                .toArray();
        List<Row> rows = jdbc.sql("SELECT id, trails, log FROM stage_result WHERE id = ANY (?)")
                .param(ids)
                .query((row, number) -> new Row(row.getLong(1), row.getBytes(2), row.getBytes(3)))
                .list();
        return new Fetched(rows);
    }

    /** The trails of a result, given its columns of that name and of the log's hash. */
    public List<Trail> unpack(byte[] packed, byte @Nullable [] log) {
        List<Trail> trails = TrailCodec.decode(packed);
        if (trails != null) {
            return trails;
        }
        return log == null ? List.of() : parsed.get(Hash.fromBytes(log));
    }

    private List<Trail> parse(Hash log) {
        Blob blob = blobs.get(List.of(log)).get(log);
        if (blob == null) {
            throw Problems.notFound("blob " + log);
        }
        return Trail.of(PassLogJson.read(blob.bytes()));
    }

    /** Rows that are unpacked only when asked for, so that no more than one module's trails need be in memory. */
    public final class Fetched {
        private final Map<Long, Row> rows = new HashMap<>();

        private Fetched(List<Row> found) {
            found.forEach(row -> rows.put(row.id(), row));
        }

        public ModuleTrails of(StoredModule module) {
            return ModuleTrails.of(unpack(module.middle()), unpack(module.backEnd()));
        }

        private List<Trail> unpack(StoredModule.@Nullable Result result) {
            Row row = result == null ? null : rows.get(result.id());
            return row == null ? List.of() : TrailStore.this.unpack(row.packed(), row.log());
        }
    }
}
