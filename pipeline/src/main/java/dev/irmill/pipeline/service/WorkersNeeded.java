package dev.irmill.pipeline.service;

/**
 * The event that the store publishes before it makes work for workers, or asks which there are. A process that starts
 * its own on demand has done so by the time that publishing returns.
 */
public record WorkersNeeded() {}
