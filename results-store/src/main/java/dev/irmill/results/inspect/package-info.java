/** One function up close: its listings, their diffs between batches, and its IR after each pass. */
@NullMarked
package dev.irmill.results.inspect;

import org.jspecify.annotations.NullMarked;
