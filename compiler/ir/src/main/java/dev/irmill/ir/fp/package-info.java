/**
 * IEEE 754 arithmetic in software, for half, bfloat, float, double, x86_fp80 and fp128, and what the IR's
 * floating-point instructions and calls mean in its terms. Results are the same on every host.
 */
@NullMarked
package dev.irmill.ir.fp;

import org.jspecify.annotations.NullMarked;
