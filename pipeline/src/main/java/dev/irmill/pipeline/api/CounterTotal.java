package dev.irmill.pipeline.api;

/** One of the statistics of a toolchain or of the prover, summed over a batch. */
public record CounterTotal(String name, long value) {}
