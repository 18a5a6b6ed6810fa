/** Peepholes on branches and phis. None changes a block or an edge. */
@NullMarked
package dev.irmill.opt.peephole.control;

import org.jspecify.annotations.NullMarked;
