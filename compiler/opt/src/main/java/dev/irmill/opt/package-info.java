/** The optimizer's entry point, the table of passes, and their runner. No pass imports this package. */
@NullMarked
package dev.irmill.opt;

import org.jspecify.annotations.NullMarked;
