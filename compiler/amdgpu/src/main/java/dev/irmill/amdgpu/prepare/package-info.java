/** The rewrites of IR that leave each kernel as one function of operations that selection takes. */
@NullMarked
package dev.irmill.amdgpu.prepare;

import org.jspecify.annotations.NullMarked;
