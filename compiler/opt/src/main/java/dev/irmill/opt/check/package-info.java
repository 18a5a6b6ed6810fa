/** Tests a transformation by running functions before and after it in the interpreter. See docs/checking.md. */
@NullMarked
package dev.irmill.opt.check;

import org.jspecify.annotations.NullMarked;
