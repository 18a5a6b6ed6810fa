package dev.irmill.pipeline.reduce;

import org.jspecify.annotations.Nullable;

/** One way to make a module smaller, as a numbered list of edits to its text. */
public interface Simplification {
    /** What it works on, as a progress line says it. */
    String name();

    int count(Candidate current);

    /** The text with a run of the edits made; null if that is no candidate. */
    @Nullable
    Candidate apply(Candidate current, int from, int to);
}
