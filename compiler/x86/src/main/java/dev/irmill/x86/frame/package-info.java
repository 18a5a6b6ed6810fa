/** Stack frames: where slots lie, and the code and unwind steps that set a frame up and take it down. */
@NullMarked
package dev.irmill.x86.frame;

import org.jspecify.annotations.NullMarked;
