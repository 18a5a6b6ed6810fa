package dev.irmill.codegen;

import org.jspecify.annotations.Nullable;

/** A back end's output. Each part is null unless it was asked for. */
@SuppressWarnings("ArrayRecordComponent") // files' contents, which are handed on and never compared
public record Artifacts(byte @Nullable [] object, byte @Nullable [] assembly) {}
