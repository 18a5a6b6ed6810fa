/** The rows of batches, and waiting for one to end. */
@NullMarked
package dev.irmill.results.batch;

import org.jspecify.annotations.NullMarked;
