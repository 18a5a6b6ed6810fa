/**
 * Proves that a function after some passes does nothing that it could not do before. Both versions are executed on
 * unknown inputs, in one {@link dev.irmill.prove.functions.Allocations} of objects. See docs/checking.md.
 */
@NullMarked
package dev.irmill.prove.functions;

import org.jspecify.annotations.NullMarked;
