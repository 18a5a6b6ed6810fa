/** Peepholes on selects, and on conditions that are made of other conditions. */
@NullMarked
package dev.irmill.opt.peephole.condition;

import org.jspecify.annotations.NullMarked;
