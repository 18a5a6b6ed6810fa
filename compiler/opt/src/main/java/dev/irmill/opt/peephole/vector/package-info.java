/** Peepholes that follow the lanes of vectors and the fields of aggregates. */
@NullMarked
package dev.irmill.opt.peephole.vector;

import org.jspecify.annotations.NullMarked;
