/** The pipeline hazards of each generation: where the hardware does not wait by itself, and code must. */
@NullMarked
package dev.irmill.amdgpu.hazard;

import org.jspecify.annotations.NullMarked;
