/** The x86-64 instructions and registers, as the machine IR names them. */
@NullMarked
package dev.irmill.x86.isa;

import org.jspecify.annotations.NullMarked;
