/** Batches: submitting, following, cancelling, retrying and deleting them. */
@NullMarked
package dev.irmill.results.batch;

import org.jspecify.annotations.NullMarked;
