/**
 * Instruction selection.
 *
 * <p>A value is one or two 32-bit words, each an immediate, an SGPR or a VGPR. Operations run on the scalar unit when
 * it has them and no operand is in a VGPR, so every expansion is written once for both units. An SGPR always holds a
 * uniform value or a lane mask. Integers narrower than their words have undefined upper bits. All that might be needed
 * is emitted, and what is not goes with the dead code.
 */
@NullMarked
package dev.irmill.amdgpu.select;

import org.jspecify.annotations.NullMarked;
