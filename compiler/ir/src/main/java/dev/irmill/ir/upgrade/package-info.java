/** Rewrites what older versions of LLVM wrote into the forms of LLVM 22, for both readers. */
@NullMarked
package dev.irmill.ir.upgrade;

import org.jspecify.annotations.NullMarked;
