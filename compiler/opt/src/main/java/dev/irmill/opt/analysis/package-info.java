/**
 * Facts about values: known bits and ranges, orderings, implied conditions, null pointers, poison and undef.
 *
 * <p>Unless it is about poison itself, a fact holds for every lane of a vector, and says nothing about a lane that is
 * poison.
 */
@NullMarked
package dev.irmill.opt.analysis;

import org.jspecify.annotations.NullMarked;
