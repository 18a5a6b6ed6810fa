/** The routes that submit, follow, cancel, retry and delete batches, and the taking in of uploads. */
@NullMarked
package dev.irmill.results.intake;

import org.jspecify.annotations.NullMarked;
