/**
 * Formulas over bit vectors, floating-point numbers and integers, and the ways to decide them. Nothing here knows IR,
 * and only {@link dev.irmill.prove.smt.Solver} knows Z3.
 */
@NullMarked
package dev.irmill.prove.smt;

import org.jspecify.annotations.NullMarked;
