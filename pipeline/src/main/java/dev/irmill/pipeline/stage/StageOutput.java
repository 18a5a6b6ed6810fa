package dev.irmill.pipeline.stage;

import dev.irmill.ir.IrModule;
import dev.irmill.pipeline.ArtifactKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a stage made, the pass log aside.
 *
 * @param module for the next stage, to spare it reading text
 * @param triple the module's, which chooses the back end
 */
public record StageOutput(@Nullable IrModule module, String triple, Map<ArtifactKind, byte[]> artifacts) {}
