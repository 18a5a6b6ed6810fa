/**
 * Control flow for a wave: gives a function a regular shape, puts its blocks in one order, and finds which values and
 * branches differ between lanes.
 */
@NullMarked
package dev.irmill.amdgpu.flow;

import org.jspecify.annotations.NullMarked;
