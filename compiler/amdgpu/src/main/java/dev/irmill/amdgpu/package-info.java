/** The AMDGPU back end. {@link dev.irmill.amdgpu.GpuPasses} lists its passes. */
@NullMarked
package dev.irmill.amdgpu;

import org.jspecify.annotations.NullMarked;
