package dev.irmill.pipeline.api;

/** One of a toolchain's statistics, summed over a batch. */
public record CounterTotal(String name, long value) {}
