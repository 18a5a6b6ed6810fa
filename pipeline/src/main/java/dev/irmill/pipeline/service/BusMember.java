package dev.irmill.pipeline.service;

import org.springframework.context.SmartLifecycle;

/**
 * A part of a service that is of no use without the broker. A service starts it like any other; the embedded pipeline
 * holds it back until there are {@link WorkersNeeded}.
 */
public interface BusMember extends SmartLifecycle {}
