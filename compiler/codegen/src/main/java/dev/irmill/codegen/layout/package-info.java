/** Guesses how often each block runs, and orders machine blocks so that the likely path falls through. */
@NullMarked
package dev.irmill.codegen.layout;

import org.jspecify.annotations.NullMarked;
