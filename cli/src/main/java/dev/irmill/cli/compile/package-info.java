/** Compiling a batch, in this process or through a service, and bringing its artifacts to disk. */
@NullMarked
package dev.irmill.cli.compile;

import org.jspecify.annotations.NullMarked;
