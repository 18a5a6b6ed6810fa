package dev.irmill.pipeline.job;

import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.stage.StageKind;

/**
 * A question about a stored module, for the workers of one stage.
 *
 * @param toolchain empty for irmill's own compiler
 */
public record JobRequest<Q, A>(JobKind<Q, A> kind, StageKind stage, String toolchain, Hash input, Q question) {}
