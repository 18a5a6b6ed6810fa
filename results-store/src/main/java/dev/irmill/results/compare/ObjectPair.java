package dev.irmill.results.compare;

import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.elf.ElfFunctions;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A module's objects in two batches. They are read only for what the first release's logs do not say. */
final class ObjectPair {
    /** Each of a comparison's threads may hold one. */
    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 96;

    private record Functions(Map<String, ElfFunctions.Code> base, Map<String, ElfFunctions.Code> head) {}

    private final BlobStore blobs;
    private final @Nullable Hash base;
    private final @Nullable Hash head;
    private @Nullable Functions functions;
    private int undecided;

    ObjectPair(BlobStore blobs, @Nullable Hash base, @Nullable Hash head) {
        this.blobs = blobs;
        this.base = base;
        this.head = head;
    }

    /** Whether a function whose bytes are equal refers to other things. If the objects cannot tell, that is counted. */
    boolean referencesDiffer(String function) {
        if (base != null && base.equals(head)) {
            return false;
        }
        if (functions == null) {
            functions = new Functions(functionsOf(base), functionsOf(head));
        }
        ElfFunctions.Code one = functions.base().get(function);
        ElfFunctions.Code other = functions.head().get(function);
        if (one == null || other == null) {
            undecided++;
            return false;
        }
        return one.fingerprint() != other.fingerprint();
    }

    /** How often {@link #referencesDiffer} could not tell. */
    int undecided() {
        return undecided;
    }

    private Map<String, ElfFunctions.Code> functionsOf(@Nullable Hash object) {
        Blob blob = object == null ? null : blobs.get(List.of(object)).get(object);
        return blob == null || blob.size() > MAX_BYTES ? Map.of() : ElfFunctions.read(blob.bytes());
    }
}
