/**
 * A lane-accurate emulator of gfx90a to gfx1201 that fails where the hardware would be silently wrong.
 *
 * <p>It shares nothing with the back end: it loads a code object as a runtime does, and takes the instructions from
 * llvm-objdump's listing.
 */
@NullMarked
package dev.irmill.amdgpu.emulator;

import org.jspecify.annotations.NullMarked;
