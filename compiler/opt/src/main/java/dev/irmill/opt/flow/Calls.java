package dev.irmill.opt.flow;

import dev.irmill.ir.Block;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import java.util.ArrayList;
import java.util.List;

/** Converts between calls and invokes. */
public final class Calls {
    private Calls() {}

    /** The same call as a {@code call} or an {@code invoke}, in no block. */
    public static Instruction withOpcode(Instruction call, Opcode opcode, Block... successors) {
        List<Value> arguments = new ArrayList<>();
        for (int i = 0; i < call.operandCount() - 1; i++) {
            arguments.add(call.operand(i));
        }
        Instruction other = Instructions.call(opcode, call.callSite(), call.callee(), arguments, successors);
        other.setFlags(opcode == Opcode.CALL ? call.flags() & Flags.FAST : 0);
        other.setMetadata(call.metadata().without("prof"));
        other.setLocation(call.location());
        other.setName(call.name());
        return other;
    }

    /** Replaces an invoke that cannot unwind by a call and a branch. */
    static void dropUnwindEdge(Instruction invoke) {
        Block block = invoke.block();
        CfgEdits.dropPhiEntries(block, invoke.successor(1));
        Instruction branch = Instructions.br(block.function().types(), invoke.successor(0));
        branch.setLocation(invoke.location());
        invoke.replaceWith(withOpcode(invoke, Opcode.CALL).insertBefore(invoke));
        block.append(branch);
    }
}
