/** Peepholes on sums, negations, flags, integer intrinsics and their overflow. */
@NullMarked
package dev.irmill.opt.peephole.arithmetic;

import org.jspecify.annotations.NullMarked;
