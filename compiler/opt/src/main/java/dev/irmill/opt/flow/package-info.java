/** Passes that reshape the control-flow graph: {@code simplifycfg} and its rewrites, and jump threading. */
@NullMarked
package dev.irmill.opt.flow;

import org.jspecify.annotations.NullMarked;
