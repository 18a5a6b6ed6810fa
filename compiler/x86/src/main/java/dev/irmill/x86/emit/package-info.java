/** Turns finished machine IR into bytes and, from the same instructions, into AT&amp;T assembly text. */
@NullMarked
package dev.irmill.x86.emit;

import org.jspecify.annotations.NullMarked;
