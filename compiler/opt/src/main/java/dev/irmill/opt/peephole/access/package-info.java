/** Peepholes on addresses, and on the loads and stores that use them. */
@NullMarked
package dev.irmill.opt.peephole.access;

import org.jspecify.annotations.NullMarked;
