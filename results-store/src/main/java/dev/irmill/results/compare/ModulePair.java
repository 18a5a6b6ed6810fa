package dev.irmill.results.compare;

import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Decision;
import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.results.query.StoredModule;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One module as two batches left it. */
record ModulePair(StoredModule base, StoredModule head) {
    boolean is(String inBase, String inHead) {
        return base.item().state().equals(inBase) && head.item().state().equals(inHead);
    }

    boolean isCompiled() {
        return is(ModuleItem.SUCCEEDED, ModuleItem.SUCCEEDED);
    }

    /** Whether a toolchain made IR that irmill could not read, which leaves that side's log without any function. */
    boolean isUnread() {
        return base.unread() || head.unread();
    }

    /** Whether the digests leave room for a function that differs. For most modules they do not. */
    boolean mayDiffer() {
        return isCompiled()
                && !isUnread()
                && (differ(base.middle(), head.middle()) || differ(base.backEnd(), head.backEnd()));
    }

    private static boolean differ(StoredModule.@Nullable Result one, StoredModule.@Nullable Result other) {
        return one != null && other != null && one.digest() != other.digest();
    }

    ObjectPair objects(BlobStore blobs) {
        return new ObjectPair(blobs, objectOf(base.backEnd()), objectOf(head.backEnd()));
    }

    private static @Nullable Hash objectOf(StoredModule.@Nullable Result backEnd) {
        return backEnd == null ? null : backEnd.object();
    }

    Blame.Setting setting(PassAlignment passes, CompileOptions inBase, CompileOptions inHead) {
        boolean sameCodeOptions = inBase.deciding(Decision.CODE).equals(inHead.deciding(Decision.CODE))
                && Objects.equals(base.item().target(), head.item().target());
        return new Blame.Setting(
                passes,
                inBase.toolchain().isEmpty() && inHead.toolchain().isEmpty(),
                Objects.equals(base.source(), head.source()),
                sameBuild(base.middle(), head.middle()),
                sameBuild(base.backEnd(), head.backEnd()) && sameCodeOptions);
    }

    private static boolean sameBuild(StoredModule.@Nullable Result one, StoredModule.@Nullable Result other) {
        return one == null || other == null || one.build().equals(other.build());
    }
}
