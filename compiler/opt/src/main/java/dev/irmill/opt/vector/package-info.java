/**
 * The two vectorizers: of loops, and of straight-line code. Each plans, costs and only then writes. They leave ordinary
 * vector IR of any length, which a back end cuts to its registers.
 */
@NullMarked
package dev.irmill.opt.vector;

import org.jspecify.annotations.NullMarked;
