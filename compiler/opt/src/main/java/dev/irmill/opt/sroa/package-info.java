/** Scalar replacement of aggregates: stack slots are cut into pieces, and the pieces become SSA values. */
@NullMarked
package dev.irmill.opt.sroa;

import org.jspecify.annotations.NullMarked;
