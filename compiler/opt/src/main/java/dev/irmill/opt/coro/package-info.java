/**
 * Lowers C++20 coroutines, which LLVM calls the switched-resume ABI.
 *
 * <p>A handle is the address of a frame. The frame starts with the addresses of two functions, which resume and destroy
 * the coroutine; the first is null once it is done. The promise follows at its own alignment. That much is shared with
 * other compilers' code, and the rest of the frame is ours.
 */
@NullMarked
package dev.irmill.opt.coro;

import org.jspecify.annotations.NullMarked;
