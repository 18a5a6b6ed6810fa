package dev.irmill.results.compare;

import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Decision;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.blame.Blame;
import dev.irmill.pipeline.blame.PassAlignment;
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

    boolean failsDifferently() {
        Failure one = base.item().error();
        Failure other = head.item().error();
        return one != null && other != null && !one.isLike(other);
    }

    /** Whether the hashes leave room for anything that differs. For most modules they do not. */
    boolean mayDiffer() {
        return isCompiled() && (!hasSameText() || differ(base.backEnd(), head.backEnd()));
    }

    boolean hasSameText() {
        return base.middle() != null
                && head.middle() != null
                && Objects.equals(base.middle().ir(), head.middle().ir());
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
        boolean traced = !inBase.usesToolchain() && !inHead.usesToolchain();
        boolean sameSource = Objects.equals(base.source(), head.source());
        return new Blame.Setting(
                passes,
                traced,
                sameSource,
                sameSource || (inputDigestOf(base) != 0 && inputDigestOf(base) == inputDigestOf(head)),
                sameBuild(base.middle(), head.middle())
                        && (traced || inBase.deciding(Decision.IR).equals(inHead.deciding(Decision.IR))),
                sameBuild(base.backEnd(), head.backEnd()) && sameCodeOptions);
    }

    private static long inputDigestOf(StoredModule module) {
        return module.middle() == null ? 0 : module.middle().inputDigest();
    }

    private static boolean sameBuild(StoredModule.@Nullable Result one, StoredModule.@Nullable Result other) {
        return one == null || other == null || one.build().equals(other.build());
    }
}
