/** Writes finished kernels, as an HSA code object and as assembly text that gives the same bytes. */
@NullMarked
package dev.irmill.amdgpu.emit;

import org.jspecify.annotations.NullMarked;
