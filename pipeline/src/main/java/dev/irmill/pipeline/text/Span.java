package dev.irmill.pipeline.text;

/** A stretch of a module's text, without its last line end. */
record Span(int start, int end) {}
