package dev.irmill.opt.peephole;

import dev.irmill.ir.Function;
import dev.irmill.opt.pass.FunctionPass;
import dev.irmill.opt.pass.PassContext;

/** Rewrites instructions into fewer, cheaper or canonical ones. The blocks and the edges between them stay. */
public final class InstCombine implements FunctionPass {
    @Override
    public boolean run(Function function, PassContext context) {
        return new Sweep(context, true).run();
    }
}
