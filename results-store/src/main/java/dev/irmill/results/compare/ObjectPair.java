package dev.irmill.results.compare;

import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.elf.ElfFunctions;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A module's objects in two batches. They are read only for what the first release's logs do not say. */
final class ObjectPair {

    private record Functions(Map<String, ElfFunctions.Code> base, Map<String, ElfFunctions.Code> head) {}

    private final BlobStore blobs;
    private final byte @Nullable [] base;
    private final byte @Nullable [] head;
    private @Nullable Functions functions;
    private int undecided;

    /** Takes the objects' hashes. */
    ObjectPair(BlobStore blobs, byte @Nullable [] base, byte @Nullable [] head) {
        this.blobs = blobs;
        this.base = base;
        this.head = head;
    }

    /** Whether a function whose bytes are equal refers to other things. If the objects cannot tell, that is counted. */
    boolean referencesDiffer(String function) {
        if (base != null && Arrays.equals(base, head)) {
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

    private Map<String, ElfFunctions.Code> functionsOf(byte @Nullable [] hash) {
        byte[] object = SmallBlobs.open(hash, blobs);
        return object == null ? Map.of() : ElfFunctions.read(object);
    }
}
