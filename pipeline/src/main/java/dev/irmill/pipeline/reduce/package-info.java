/** Shrinks a module while a test holds. It needs no service. */
@NullMarked
package dev.irmill.pipeline.reduce;

import org.jspecify.annotations.NullMarked;
