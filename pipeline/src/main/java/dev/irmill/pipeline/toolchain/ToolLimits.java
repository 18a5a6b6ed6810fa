package dev.irmill.pipeline.toolchain;

/** What one run of a toolchain's program may use, its time aside. Both are in bytes. */
record ToolLimits(long memory, long output) {}
