package dev.irmill.pipeline.bus;

import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Target;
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
        // Only this target changes how a module is read: it gives its layout to one that has none.
        String reading = options.target() == Target.AMDGPU ? "amdgpu" : "";
        String passes = options.passes() == null ? "-O" + options.level() : "-passes=" + options.passes();
        // A toolchain's passes ask the processor for their costs.
        String tuning = options.toolchain().isEmpty() ? "" : options.mcpu();
        return switch (stage) {
            // A module that is bound for a back end must also pass that one's checks.
            case FRONTEND -> reading + (options.needsBackEnd() ? "\nadmitted" : "");
            case MIDEND -> String.join("\n", reading, tuning, passes);
            case BACKEND_X86, BACKEND_AMDGPU ->
                String.join(
                        "\n",
                        "-O" + options.level(),
                        options.mcpu(),
                        options.emits(ArtifactKind.OBJ) ? "obj" : "",
                        options.emits(ArtifactKind.ASM) ? "asm" : "");
        };
    }
}
