/** Passes over loops. */
@NullMarked
package dev.irmill.opt.loop;

import org.jspecify.annotations.NullMarked;
