/** The passes over machine code, but for register allocation. */
@NullMarked
package dev.irmill.amdgpu.machine;

import org.jspecify.annotations.NullMarked;
