/** Register allocation for SGPRs and VGPRs, with tuples. {@link dev.irmill.amdgpu.regalloc.Allocator} tells how. */
@NullMarked
package dev.irmill.amdgpu.regalloc;

import org.jspecify.annotations.NullMarked;
