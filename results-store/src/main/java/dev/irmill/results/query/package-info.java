/** Lists and filters over the history: batches, modules, functions, passes and failures. */
@NullMarked
package dev.irmill.results.query;

import org.jspecify.annotations.NullMarked;
