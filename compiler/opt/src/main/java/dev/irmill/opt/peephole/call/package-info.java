/** Peepholes on calls: of the C library, and of intrinsics that touch memory or carry hints. */
@NullMarked
package dev.irmill.opt.peephole.call;

import org.jspecify.annotations.NullMarked;
