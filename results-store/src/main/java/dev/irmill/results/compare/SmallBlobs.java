package dev.irmill.results.compare;

import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens the artifacts of results that are too old to have what a comparison needs in their rows. */
final class SmallBlobs {
    /** Each of a comparison's threads may hold one. */
    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 96;

    private SmallBlobs() {}

    /** Null if there is none, or it is too large. */
    static byte @Nullable [] open(byte @Nullable [] hashBytes, BlobStore blobs) {
        Hash hash = Hash.fromColumn(hashBytes);
        Blob blob = hash == null ? null : blobs.get(List.of(hash)).get(hash);
        return blob == null || blob.size() > MAX_BYTES ? null : blob.bytes();
    }
}
