/** The control-flow graph: dominators, loops, and the edits that keep phis in step with edges. */
@NullMarked
package dev.irmill.ir.cfg;

import org.jspecify.annotations.NullMarked;
