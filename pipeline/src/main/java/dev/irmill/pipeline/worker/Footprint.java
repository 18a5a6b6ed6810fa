package dev.irmill.pipeline.worker;

import dev.irmill.pipeline.bus.Task;

/** Estimates of the heap that a module takes, from the size of its text. */
final class Footprint {
    private Footprint() {}

    /** The IR alone. */
    static long atRest(Task task) {
        return atRest(task.weight());
    }

    static long atRest(long weight) {
        return 4 * weight;
    }

    /** The input's bytes, the IR as inlining grows it, side tables, and the output with its buffers. */
    static long atWork(Task task) {
        return atWork(task.weight());
    }

    static long atWork(long weight) {
        return 10 * weight;
    }
}
