/** Passes over a function's values: numbering, constant propagation and dead code. */
@NullMarked
package dev.irmill.opt.scalar;

import org.jspecify.annotations.NullMarked;
