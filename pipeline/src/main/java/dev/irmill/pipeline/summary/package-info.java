/**
 * What is kept beside a pass log so that queries need not read it. Workers make it while they hold the log, which
 * leaves the store nothing to parse.
 */
@NullMarked
package dev.irmill.pipeline.summary;

import org.jspecify.annotations.NullMarked;
