package dev.irmill.results.compare;

import dev.irmill.pipeline.api.GlobalChange;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.text.ModuleText;
import dev.irmill.pipeline.text.Outline;
import dev.irmill.results.query.StoredModule;
import dev.irmill.results.query.TrailStore;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what differs in a module beside its functions' code. */
final class OutlinePair {
    /** Each of a comparison's threads may hold one. */
    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 96;

    private OutlinePair() {}

    /** Null if a side has no outline, and its text is too large to make one of here. */
    static @Nullable List<Outline.Change> changes(ModulePair pair, TrailStore.Fetched fetched, BlobStore blobs) {
        byte[] storedBase = fetched.outlineOf(pair.base());
        byte[] storedHead = fetched.outlineOf(pair.head());
        if (pair.hasSameText() || (storedBase != null && Arrays.equals(storedBase, storedHead))) {
            return List.of();
        }
        Outline base = outlineOf(pair.base(), storedBase, blobs);
        Outline head = outlineOf(pair.head(), storedHead, blobs);
        return base == null || head == null ? null : base.changesTo(head);
    }

    private static @Nullable Outline outlineOf(StoredModule module, byte @Nullable [] stored, BlobStore blobs) {
        Outline outline = stored == null ? null : Outline.decode(stored);
        Hash ir = module.middle() == null ? null : module.middle().ir();
        if (outline != null || ir == null) {
            return outline;
        }
        Blob blob = blobs.get(List.of(ir)).get(ir);
        return blob == null || blob.size() > MAX_BYTES ? null : Outline.of(new ModuleText(blob.bytes(), List.of()));
    }

    static GlobalChange describe(String module, Outline.Change change, List<String> causes) {
        String how = change.base() == null ? "added" : "changed";
        return new GlobalChange(
                module,
                change.item().kind().label(),
                change.item().name(),
                change.head() == null ? "removed" : how,
                causes);
    }
}
