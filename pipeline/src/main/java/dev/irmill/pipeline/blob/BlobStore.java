package dev.irmill.pipeline.blob;

import java.util.Collection;
import java.util.Map;

/** Where blobs are kept. Calls take many, because a round trip costs more than a small blob. */
public interface BlobStore {
    /** Stores the blobs durably, until the holder ends. One that is there already only gains the holder. */
    void put(Holder holder, Collection<Blob> blobs);

    /** Those of the blobs that exist. */
    Map<Hash, Blob> get(Collection<Hash> hashes);

    /** Frees some of the room that deleted blobs still take, and returns whether there was any. */
    default boolean reclaimSome() {
        return false;
    }
}
