/** The optimizer's entry point, the table of passes, and what a pass is given. */
@NullMarked
package dev.irmill.opt;

import org.jspecify.annotations.NullMarked;
