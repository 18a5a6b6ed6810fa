/** What changed between two batches, and which pass did it. */
@NullMarked
package dev.irmill.results.compare;

import org.jspecify.annotations.NullMarked;
