package dev.irmill.opt.peephole;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.FunctionPass;
import dev.irmill.opt.PassContext;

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
                    eraseUnusedGeps(pointer);
                    context.fired("patterned-load");
                    changed = true;
                }
            }
        }
        return changed;
    }

    private static void eraseUnusedGeps(Value pointer) {
        Value address = pointer;
        while (address instanceof Instruction gep && gep.opcode() == Opcode.GEP && gep.isUnused()) {
            address = gep.operand(0);
            gep.erase();
        }
    }
}
