package dev.irmill.pipeline.bus;

import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.stage.StageKind;
import dev.irmill.pipeline.summary.LogSummary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one stage made of one module. Its blobs are stored before it is sent.
 *
 * @param key see {@link CacheKeys}
 * @param log null if the stage entered nothing in the pass log
 * @param nanos how long the stage ran
 * @param outline of the optimized IR, as it is stored; null for the other stages
 */
public record StageResult(
        StageKind stage,
        Hash key,
        String build,
        String triple,
        @Nullable Hash ll,
        @Nullable Hash obj,
        @Nullable Hash asm,
        @Nullable Hash log,
        long nanos,
        List<String> warnings,
        LogSummary summary,
        byte @Nullable [] outline) {
    /** A stored result's id is this times that of the module which made it, plus the stage's place. */
    public static final int IDS_PER_MODULE = 4;
}
