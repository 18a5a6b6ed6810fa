package dev.irmill.opt.pass;

import dev.irmill.ir.Function;

/**
 * A pass that changes one function and reads no other's body, so that functions can go through it side by side. It
 * keeps no state between runs, and must cope with unreachable blocks.
 */
@FunctionalInterface
public interface FunctionPass {
    /** Returns whether it changed anything. */
    boolean run(Function function, PassContext context);
}
