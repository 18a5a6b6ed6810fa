/**
 * The peephole passes: instsimplify, instcombine and aggressive-instcombine.
 *
 * <p>What can be said as a pattern and a result is a declared rule, in the {@code rules} package's resources. The
 * rewrites that need a search, memory or a type that rules do not have are written by hand, in a package for each
 * subject. The classes here decide in which order all of them are tried.
 */
@NullMarked
package dev.irmill.opt.peephole;

import org.jspecify.annotations.NullMarked;
