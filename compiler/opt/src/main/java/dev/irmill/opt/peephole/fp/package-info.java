/**
 * The floating-point part of instsimplify and instcombine: the class analysis, the rewrites that a declared rule
 * cannot state, and the constrained intrinsics. The declared ones are in {@code float.rules}.
 */
@NullMarked
package dev.irmill.opt.peephole.fp;

import org.jspecify.annotations.NullMarked;
