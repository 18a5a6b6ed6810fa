package dev.irmill.results.artifact;

import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.Target;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.input.ModuleNames;
import dev.irmill.results.Problems;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;

/** Finds the blobs that make up modules' artifacts. */
@Repository
public class Artifacts {
    private static final String SELECT = """
            SELECT module.id, name, state, target, source, source_size, midend.ll, backend.obj, backend.asm,
                   midend.log AS midend_log, backend.log AS backend_log
            FROM module
            LEFT JOIN LATERAL (SELECT ll, log FROM stage_result WHERE id = midend_result OFFSET 0) AS midend ON true
            LEFT JOIN LATERAL (SELECT obj, asm, log FROM stage_result WHERE id = backend_result OFFSET 0) AS backend
                ON true
            """;

    /**
     * One module's artifacts.
     *
     * @param parts for each kind that the module has, the blobs to be joined end to end
     */
    public record Listing(
            long module, String name, @Nullable Target target, long sourceSize, Map<ArtifactKind, List<Hash>> parts) {
        /** The artifact's path in an output folder. */
        public String path(ArtifactKind kind) {
            return ModuleNames.stem(name) + kind.suffix(target);
        }
    }

    private final JdbcTemplate jdbc;
    private final BlobStore blobs;

    Artifacts(JdbcTemplate jdbc, BlobStore blobs) {
        this.jdbc = jdbc;
        this.blobs = blobs;
    }

    /** A module's listing, or a 404. */
    public Listing of(long module) {
        return jdbc
                .query(
                        SELECT + "WHERE module.id = ? AND batch_id NOT IN (TABLE deleted_batch)",
                        Artifacts::read,
                        module)
                .stream()
                .findFirst()
                .orElseThrow(() -> Problems.notFound("module " + module));
    }

    /** The next of a batch's modules, by id. One that has not succeeded has only its source. */
    List<Listing> page(long batch, long after, int limit) {
        String page = "WHERE batch_id = ? AND module.id > ? ORDER BY batch_id, module.id LIMIT ?";
        return jdbc.query(SELECT + page, Artifacts::readFinished, batch, after, limit);
    }

    private static Listing readFinished(ResultSet row, int number) throws SQLException {
        Listing listing = read(row, number);
        if (!"succeeded".equals(row.getString("state"))) {
            listing.parts().keySet().retainAll(List.of(ArtifactKind.SOURCE));
        }
        return listing;
    }

    /** An artifact's blobs, or a 404. */
    public List<Blob> fetch(Listing listing, ArtifactKind kind) {
        List<Hash> parts = listing.parts().get(kind);
        if (parts == null) {
            throw Problems.notFound(kind.label() + " artifact of module " + listing.module());
        }
        return pick(parts, blobs.get(parts));
    }

    static List<Blob> pick(List<Hash> parts, Map<Hash, Blob> fetched) {
        return parts.stream()
                .map(hash ->
                        Optional.ofNullable(fetched.get(hash)).orElseThrow(() -> Problems.notFound("blob " + hash)))
                .toList();
    }

    private static Listing read(ResultSet row, int number) throws SQLException {
        Map<ArtifactKind, List<Hash>> parts = new EnumMap<>(ArtifactKind.class);
        for (ArtifactKind kind : List.of(ArtifactKind.SOURCE, ArtifactKind.LL, ArtifactKind.OBJ, ArtifactKind.ASM)) {
            List<Hash> blob = hashes(row, kind.label());
            if (!blob.isEmpty()) {
                parts.put(kind, blob);
            }
        }
        if (parts.containsKey(ArtifactKind.LL)) {
            parts.put(ArtifactKind.LOG, hashes(row, "midend_log", "backend_log"));
        }
        String target = row.getString("target");
        return new Listing(
                row.getLong("id"),
                row.getString("name"),
                target == null ? null : Target.ofLabel(target),
                row.getLong("source_size"),
                parts);
    }

    private static List<Hash> hashes(ResultSet row, String... columns) throws SQLException {
        List<Hash> hashes = new ArrayList<>();
        for (String column : columns) {
            byte[] hash = row.getBytes(column);
            if (hash != null) {
                hashes.add(Hash.fromBytes(hash));
            }
        }
        return hashes;
    }
}
