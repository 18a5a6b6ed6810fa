/**
 * What a kernel and the HSA runtime agree on: arguments, the registers that a wave starts with, and segment layouts.
 */
@NullMarked
package dev.irmill.amdgpu.abi;

import org.jspecify.annotations.NullMarked;
