package dev.irmill.pipeline.blob;

import java.util.Collection;
import java.util.Map;

/** Where blobs are kept. Both calls take many, because a round trip costs more than a small blob. */
public interface BlobStore {
    /** Stores the blobs durably. Storing one again changes nothing, but shields it from collection like a new one. */
    void put(Collection<Blob> blobs);

    /** Those of the blobs that exist. */
    Map<Hash, Blob> get(Collection<Hash> hashes);
}
