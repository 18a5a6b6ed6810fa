package dev.irmill.ir.log;

import java.util.List;

/**
 * An input on which a function does something after the passes that it could not do before.
 *
 * @param function the name as people read it
 * @param pass the first pass after which it shows
 * @param rules those that fired on the function in that pass
 * @param detail the input and the difference
 */
public record Refutation(String function, String pass, List<String> rules, String detail) {}
