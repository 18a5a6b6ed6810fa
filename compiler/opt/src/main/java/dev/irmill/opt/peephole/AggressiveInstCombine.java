package dev.irmill.opt.peephole;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.FunctionPass;
import dev.irmill.opt.PassContext;
import dev.irmill.opt.scalar.DeadCode;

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
                    DeadCode.eraseIfDead(pointer);
                    context.fired("patterned-load");
                    changed = true;
                }
            }
        }
        return changed;
    }
}
