package dev.irmill.opt.pass;

import dev.irmill.ir.IrModule;

/** A pass that looks at the whole module. It runs alone, and tells its context of each function that it changes. */
@FunctionalInterface
public interface ModulePass {
    void run(IrModule module, ModuleContext context);
}
