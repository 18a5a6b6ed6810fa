package dev.irmill.pipeline.bus;

import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Decision;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.stage.StageKind;
import java.nio.charset.StandardCharsets;

/**
 * Names a stage's result by all that decides it, and no more: a back end's options are no part of the mid-end's key.
 */
public final class CacheKeys {
    private CacheKeys() {}

    public static Hash of(StageKind stage, String signature, Hash input, CompileOptions options) {
        String key = String.join("\n", stage.label(), signature, input.hex(), settings(stage, options));
        return Hash.of(key.getBytes(StandardCharsets.UTF_8));
    }

    private static String settings(StageKind stage, CompileOptions options) {
        return switch (stage) {
            // A module that is bound for a back end must also pass that one's checks.
            case FRONTEND ->
                options.deciding(Decision.READING)
                        + (options.needsBackEnd() ? "admitted\n" + options.deciding(Decision.ADMISSION) : "");
            case MIDEND -> options.deciding(Decision.READING) + options.deciding(Decision.IR);
            case BACKEND_X86, BACKEND_AMDGPU ->
                options.deciding(Decision.CODE)
                        + (options.emits(ArtifactKind.OBJ) ? "obj\n" : "")
                        + (options.emits(ArtifactKind.ASM) ? "asm\n" : "");
        };
    }
}
