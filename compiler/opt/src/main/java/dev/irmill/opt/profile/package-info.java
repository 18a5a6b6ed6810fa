/** Lowers the instrumentation of {@code -fprofile-instr-generate} to the data that LLVM's run time writes out. */
@NullMarked
package dev.irmill.opt.profile;

import org.jspecify.annotations.NullMarked;
