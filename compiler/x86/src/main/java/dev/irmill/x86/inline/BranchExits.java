package dev.irmill.x86.inline;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.cfg.CfgEdits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives each way out of a {@code callbr} or {@code invoke} a block of its own, so that no moves fall on its edge. Its results, which each
 * of those blocks finds in registers, reach their users through a slot.
 */
final class BranchExits {
    private BranchExits() {}

    /** How many of a call's successors get its results. A landing pad gets none. */
    static int countOf(Instruction call) {
        if (call.is(Opcode.CALL_BR)) {
            return call.successorCount();
        }
        return call.is(Opcode.INVOKE) ? 1 : 0;
    }

    /** Returns the slots, by their calls, whose own results are no longer used. */
    static Map<Instruction, Instruction> prepare(Function function, List<Instruction> calls, Codes codes) {
        IrBuilder builder = IrBuilder.exact(function.module());
        Map<Instruction, Instruction> slots = new HashMap<>();
        for (Instruction call : calls) {
            for (int exit = 0; exit < countOf(call); exit++) {
                CfgEdits.splitEdge(call.block(), exit);
            }
            if (call.isTerminator() && !call.isUnused()) {
                slots.put(call, new Conversions(function, builder, codes).slotFor(call.type()));
            }
        }
        for (Block block : slots.isEmpty() ? List.<Block>of() : function.blocks()) {
            for (Instruction user : block) {
                for (int i = 0; i < user.operandCount(); i++) {
                    Instruction slot = user.operand(i) instanceof Instruction result ? slots.get(result) : null;
                    if (slot != null) {
                        builder.before(
                                user.is(Opcode.PHI) ? user.incomingBlock(i).terminator() : user);
                        user.setOperand(i, builder.load(user.operand(i).type(), slot, slot.alignment()));
                    }
                }
            }
        }
        return slots;
    }
}
