/** The service that generates AMDGPU code. */
@NullMarked
package dev.irmill.backend.amdgpu;

import org.jspecify.annotations.NullMarked;
