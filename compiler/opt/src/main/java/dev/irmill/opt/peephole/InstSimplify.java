package dev.irmill.opt.peephole;

import dev.irmill.ir.Function;
import dev.irmill.opt.pass.FunctionPass;
import dev.irmill.opt.pass.PassContext;

/** Replaces instructions by values that exist already, and erases what is trivially dead. It makes nothing. */
public final class InstSimplify implements FunctionPass {
    @Override
    public boolean run(Function function, PassContext context) {
        return new Sweep(context, false).run();
    }
}
