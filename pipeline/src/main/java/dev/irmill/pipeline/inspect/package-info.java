/** The jobs that make what history shows and does not store: a replay, a source as text, and assembly. */
@NullMarked
package dev.irmill.pipeline.inspect;

import org.jspecify.annotations.NullMarked;
