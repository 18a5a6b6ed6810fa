package dev.irmill.amdgpu.flow;

import dev.irmill.ir.Block;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import java.util.List;

/**
 * Runs an instruction that needs uniform operands, whatever they are. The wave takes those of its first lane, runs the
 * instruction with all lanes that have the same, and repeats that with the rest. The instruction must stay within the
 * loop, or the lanes would gather before it.
 */
public final class Waterfall {
    private Waterfall() {}

    /**
     * Wraps the first instruction, and any that read its result before the lanes may gather.
     *
     * @param operands the indices of those of the first instruction that must be uniform: words or flat pointers
     */
    public static void around(List<Instruction> instructions, List<Integer> operands) {
        Instruction first = instructions.get(0);
        IrBuilder builder = IrBuilder.exact(first.function().module());
        Block start = first.block();
        Block done = CfgEdits.splitBefore(first);
        Block choose = first.function().addBlock("choose");
        Block body = first.function().addBlock("uniform");
        Block latch = first.function().addBlock("rest");
        start.terminator().setSuccessor(0, choose);

        builder.atEnd(choose);
        Value same = builder.types().bool(true);
        for (int index : operands) {
            Value own = first.operand(index);
            Value chosen = builder.call(
                    "llvm.amdgcn.readfirstlane." + (own.type().isPointer() ? "p0" : "i32"), own.type(), own);
            same = builder.binary(Opcode.AND, same, builder.compare(Predicate.EQ, own, chosen));
            first.setOperand(index, chosen);
        }
        builder.condBr(same, body, latch);

        Instruction leader = builder.atEnd(body).insert(first.copy());
        for (Instruction original : instructions) {
            Instruction copy = original == first ? leader : builder.atEnd(body).insert(original.copy());
            for (int i = 0; i < copy.operandCount(); i++) {
                if (original.operand(i) == first) {
                    copy.setOperand(i, leader);
                }
            }
            if (original != first) {
                handOver(original, copy, choose, latch);
            }
        }
        handOver(first, leader, choose, latch);
        builder.atEnd(body).br(latch);
        builder.atEnd(latch).condBr(same, done, choose);
    }

    private static void handOver(Instruction original, Instruction copy, Block choose, Block latch) {
        if (original.isUnused()) {
            original.erase();
            return;
        }
        Instruction result = latch.prepend(Instructions.phi(original.type()));
        result.addIncoming(copy, copy.block());
        result.addIncoming(original.type().poison(), choose);
        original.replaceWith(result);
    }
}
