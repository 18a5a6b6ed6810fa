/** The x86-64 back end for Linux. {@link dev.irmill.x86.X86Passes} lists its passes in order. */
@NullMarked
package dev.irmill.x86;

import org.jspecify.annotations.NullMarked;
