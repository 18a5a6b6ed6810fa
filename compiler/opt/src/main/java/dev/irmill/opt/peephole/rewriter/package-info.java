/** What the peepholes of every subject work with. */
@NullMarked
package dev.irmill.opt.peephole.rewriter;

import org.jspecify.annotations.NullMarked;
