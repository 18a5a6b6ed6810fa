package dev.irmill.opt.peephole;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.pass.FunctionPass;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.access.PatternedLoads;
import dev.irmill.opt.ssa.DeadValues;

/** The peepholes that cost too much to try at every run of instcombine: for now, patterned loads. */
public final class AggressiveInstCombine implements FunctionPass {
    @Override
    public boolean run(Function function, PassContext context) {
        boolean changed = false;
        for (Block block : context.dominators().reversePostOrder()) {
            for (Instruction instruction : block) {
                Constant value = instruction.opcode() == Opcode.LOAD ? PatternedLoads.fold(instruction, context) : null;
                if (value != null) {
                    Value pointer = instruction.pointer();
                    instruction.replaceWith(value);
                    DeadValues.eraseIfDead(pointer);
                    context.fired(Rewrite.PATTERNED_LOAD);
                    changed = true;
                }
            }
        }
        return changed;
    }
}
