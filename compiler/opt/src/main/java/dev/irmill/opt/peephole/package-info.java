/**
 * The peephole passes: instsimplify, instcombine and aggressive-instcombine.
 *
 * <p>What can be said as a pattern and a result is a declared rule, in the {@code rules} package's resources. The
 * classes here drive those rules, and hold the rewrites that need a search, memory or a type that rules do not have.
 */
@NullMarked
package dev.irmill.opt.peephole;

import org.jspecify.annotations.NullMarked;
