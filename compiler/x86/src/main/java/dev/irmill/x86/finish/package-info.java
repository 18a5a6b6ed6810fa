/** The passes between register allocation and encoding, which leave only instructions that the processor has. */
@NullMarked
package dev.irmill.x86.finish;

import org.jspecify.annotations.NullMarked;
