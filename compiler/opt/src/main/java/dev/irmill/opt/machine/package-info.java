/** What a function's processor can do: the optimizer takes its costs from it, and the x86-64 back end its instructions. */
@NullMarked
package dev.irmill.opt.machine;

import org.jspecify.annotations.NullMarked;
