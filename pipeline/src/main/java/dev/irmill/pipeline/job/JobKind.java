package dev.irmill.pipeline.job;

/**
 * A sort of job. Its questions and answers travel as JSON.
 *
 * @param name on the bus and in metrics
 */
public record JobKind<Q, A>(String name, Class<Q> question, Class<A> answer) {}
