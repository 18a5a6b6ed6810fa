/** Passes that look across functions: inlining, attribute inference, and the removal of globals. */
@NullMarked
package dev.irmill.opt.ipo;

import org.jspecify.annotations.NullMarked;
