package dev.irmill.pipeline.api;

import java.util.List;

/**
 * A function that the passes compiled wrongly, as the interpreter has confirmed.
 *
 * @param pass the first pass after which it shows
 * @param rules those that fired on the function in that pass
 * @param detail the input and the difference
 */
public record RefutedFunction(
        String pass, List<String> rules, long moduleId, String module, String function, String detail) {}
