/** Peepholes on one integer or pointer compare. */
@NullMarked
package dev.irmill.opt.peephole.compare;

import org.jspecify.annotations.NullMarked;
