/**
 * Stages that run an operator's own LLVM in place of irmill's compiler. This is the only package of a service that
 * starts programs, and it does so only for a batch that names a toolchain.
 */
@NullMarked
package dev.irmill.pipeline.toolchain;

import org.jspecify.annotations.NullMarked;
