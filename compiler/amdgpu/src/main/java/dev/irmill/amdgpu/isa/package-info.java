/** The instruction set and the processors: tables, and a kernel's machine code in their terms. */
@NullMarked
package dev.irmill.amdgpu.isa;

import org.jspecify.annotations.NullMarked;
