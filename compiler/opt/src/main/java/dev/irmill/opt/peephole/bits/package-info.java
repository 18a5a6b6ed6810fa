/** Peepholes on single bits: bitwise logic, permutations, what a user demands, and casts. */
@NullMarked
package dev.irmill.opt.peephole.bits;

import org.jspecify.annotations.NullMarked;
