package dev.irmill.pipeline.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list.
 *
 * @param next the value for {@code after} that gives the following part; null at the end
 */
public record Page<T>(List<T> items, @Nullable String next) {}
