/** Deleting batches, and whatever only they needed. */
@NullMarked
package dev.irmill.results.retention;

import org.jspecify.annotations.NullMarked;
