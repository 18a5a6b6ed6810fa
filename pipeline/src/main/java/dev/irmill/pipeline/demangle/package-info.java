/** Turns the symbols of C++ and Rust back into the names that their authors wrote. */
@NullMarked
package dev.irmill.pipeline.demangle;

import org.jspecify.annotations.NullMarked;
