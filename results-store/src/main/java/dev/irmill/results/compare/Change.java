package dev.irmill.results.compare;

import dev.irmill.pipeline.blame.Verdict;

/** A function that differs, without its figures. There can be millions, and only those that are shown need them. */
record Change(Place place, String function, Verdict verdict, int instructionsDelta, int codeSizeDelta) {
    /** A module's name, and its ids in the two batches. */
    record Place(String module, long base, long head) {}
}
