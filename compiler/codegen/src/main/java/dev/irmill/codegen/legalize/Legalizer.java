package dev.irmill.codegen.legalize;

import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.cfg.CfgEdits;

/** Rewrites a function for a target's selector. */
public final class Legalizer {
    private final Legality target;

    public Legalizer(Legality target) {
        this.target = target;
    }

    public void run(Function function) {
        CfgEdits.removeUnreachable(function);
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                if (at.intrinsic() != Intrinsic.NONE && !target.selects(at)) {
                    throw CompileException.unsupported(at.callee().toString(), function);
                }
            }
        }
    }
}
