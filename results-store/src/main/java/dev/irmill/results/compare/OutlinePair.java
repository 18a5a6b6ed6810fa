package dev.irmill.results.compare;

import dev.irmill.pipeline.api.GlobalChange;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.text.ModuleText;
import dev.irmill.pipeline.text.Outline;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what differs in a module beside its functions' code. */
final class OutlinePair {

    private OutlinePair() {}

    /** Null if a side has no outline, and its text is too large to make one of here. */
    static @Nullable List<Outline.Change> changes(ModulePair pair, BlobStore blobs) {
        byte[] stored = pair.base().middle().outline();
        if (pair.hasSameText()
                || (stored != null && Arrays.equals(stored, pair.head().middle().outline()))) {
            return List.of();
        }
        Outline base = outlineOf(pair.base().middle(), blobs);
        Outline head = outlineOf(pair.head().middle(), blobs);
        return base == null || head == null ? null : base.changesTo(head);
    }

    private static @Nullable Outline outlineOf(ComparedRows.Result middle, BlobStore blobs) {
        Outline outline = middle.outline() == null ? null : Outline.decode(middle.outline());
        byte[] ir = outline == null ? SmallBlobs.open(middle.ir(), blobs) : null;
        return ir == null ? outline : Outline.of(new ModuleText(ir, List.of()));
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
