package dev.irmill.pipeline.reduce;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import java.util.ArrayList;
import java.util.List;

/** Cuts the control-flow graph down. */
final class BlockEdits {
    private BlockEdits() {}

    /** Has a block return, which drops all that only it led to. */
    static List<Runnable> exits(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        for (Block block : Uses.blocks(module)) {
            if (block.successorCount() > 0) {
                edits.add(ifStillThere(block.terminator(), () -> exitFrom(block)));
            }
        }
        return edits;
    }

    private static void exitFrom(Block block) {
        Function function = block.function();
        Type result = function.type().result();
        dropTerminator(block, -1);
        block.append(
                result.isVoid()
                        ? Instructions.retVoid(function.types())
                        : Instructions.ret(InstructionEdits.plainValueOf(result)));
    }

    /** Has a block always take its first edge, or its last. */
    static List<Runnable> branches(IrModule module, boolean first) {
        List<Runnable> edits = new ArrayList<>();
        for (Block block : Uses.blocks(module)) {
            Instruction terminator = block.terminator();
            if (terminator.successorCount() > 0 && terminator.opcode() != Opcode.BR) {
                edits.add(ifStillThere(terminator, () -> keepEdge(block, first ? 0 : block.successorCount() - 1)));
            }
        }
        return edits;
    }

    private static void keepEdge(Block block, int slot) {
        Instruction terminator = block.terminator();
        Block target = terminator.successor(slot);
        if (terminator.opcode() == Opcode.INVOKE
                && terminator.callSite().bundles().isEmpty()) {
            List<Value> arguments = new ArrayList<>();
            for (int i = 0; i < terminator.argumentCount(); i++) {
                arguments.add(terminator.operand(i));
            }
            Instruction call = Instructions.call(terminator.callSite(), terminator.callee(), arguments)
                    .insertBefore(terminator);
            call.setLocation(terminator.location());
            dropOtherEdges(block, slot);
            terminator.replaceWith(call);
        } else {
            dropTerminator(block, slot);
        }
        block.append(Instructions.br(block.function().types(), target));
    }

    private static void dropTerminator(Block block, int keptSlot) {
        dropOtherEdges(block, keptSlot);
        InstructionEdits.remove(block.terminator());
    }

    private static void dropOtherEdges(Block block, int keptSlot) {
        for (int slot = 0; slot < block.successorCount(); slot++) {
            if (slot != keptSlot) {
                CfgEdits.dropPhiEntries(block, block.successor(slot));
            }
        }
    }

    static List<Runnable> cases(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        for (Block block : Uses.blocks(module)) {
            Instruction terminator = block.terminator();
            for (int i = 1; terminator.opcode() == Opcode.SWITCH && i < terminator.operandCount(); i++) {
                Value value = terminator.operand(i);
                edits.add(ifStillThere(terminator, () -> removeCase(terminator, value)));
            }
        }
        return edits;
    }

    private static void removeCase(Instruction choice, Value value) {
        int index = 1;
        while (choice.operand(index) != value) {
            index++;
        }
        CfgEdits.dropPhiEntries(choice.block(), choice.successor(index));
        choice.removeCase(index);
    }

    /** Joins a block to its only predecessor, or leads the edges into an empty block past it. */
    static List<Runnable> merges(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        for (Block block : Uses.blocks(module)) {
            if (followsAlone(block) || onlyLeadsOn(block)) {
                edits.add(() -> {
                    if (followsAlone(block)) {
                        joinToPredecessor(block);
                    } else if (onlyLeadsOn(block)) {
                        bypass(block);
                    }
                });
            }
        }
        return edits;
    }

    private static boolean followsAlone(Block block) {
        Block before = block.singlePredecessor();
        return before != null && before != block && before.terminator().opcode() == Opcode.BR;
    }

    private static void joinToPredecessor(Block block) {
        Block before = block.predecessor(0);
        for (Instruction phi : block.phis()) {
            phi.replaceWith(phi.operand(0).resolve() == phi ? phi.type().poison() : phi.operand(0));
        }
        before.terminator().erase();
        for (Instruction instruction : block) {
            instruction.moveToEnd(before);
        }
        CfgEdits.renamePredecessor(block, before);
        block.erase();
    }

    private static boolean onlyLeadsOn(Block block) {
        return !block.isEntry()
                && block.first() == block.last()
                && block.terminator().opcode() == Opcode.BR
                && block.successor(0) != block;
    }

    private static void bypass(Block block) {
        Block target = block.successor(0);
        while (block.predecessorCount() > 0) {
            Block source = block.predecessor(0);
            CfgEdits.copyPhiEntries(target, block, source);
            source.terminator().setSuccessor(block.predecessorSlot(0), target);
        }
        CfgEdits.dropPhiEntries(block, target);
        block.erase();
    }

    /** An edit of a terminator's edges. What it leaves out of reach goes with it. */
    private static Runnable ifStillThere(Instruction terminator, Runnable edit) {
        return () -> {
            if (!terminator.isErased()) {
                Function function = terminator.function();
                edit.run();
                CfgEdits.removeUnreachable(function);
            }
        };
    }
}
