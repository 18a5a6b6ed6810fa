/**
 * Instruction selection: legalized IR to machine IR in SSA form, in one backward pass.
 *
 * <p>Going backward, each instruction is met after all its users. A user either folds it into its own pattern (an
 * address, a load, a compare) or asks for its register, and a pure instruction whose register nobody asked for is
 * skipped.
 *
 * <p>An integer narrower than 64 bits may have anything in the rest of its register, except where {@code UpperBits}
 * knows better. An {@code i1} is always exactly 0 or 1.
 */
@NullMarked
package dev.irmill.x86.select;

import org.jspecify.annotations.NullMarked;
