package dev.irmill.pipeline.stage;

import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.Target;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one module's compilation ended.
 *
 * @param target null if no back end ran
 * @param artifacts those that the options emit; none after a failure
 */
public record Compiled(
        @Nullable Target target,
        Map<ArtifactKind, byte[]> artifacts,
        List<String> warnings,
        @Nullable Failure failure) {}
