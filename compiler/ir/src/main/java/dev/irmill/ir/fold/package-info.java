/**
 * Evaluates operations on constants at compile time.
 *
 * <p>A folded value always <em>refines</em> the operation: it is the exact result, or one of the results that undef,
 * poison or undefined behavior leave open. Null means "not known", and is always right.
 */
@NullMarked
package dev.irmill.ir.fold;

import org.jspecify.annotations.NullMarked;
