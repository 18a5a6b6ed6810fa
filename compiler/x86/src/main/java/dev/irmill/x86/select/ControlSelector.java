package dev.irmill.x86.select;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Selects terminators, switches aside. */
final class ControlSelector {
    /** How deep a tree of {@code and} and {@code or} is taken apart into branches. */
    private static final int DEEPEST_SPLIT = 4;

    private final Selection selection;
    private final Values values;
    private final Conditions conditions;
    private final CallSelector calls;
    private final Edges edges;
    private final Emitter out;
    private final Map<Block, MachineBlock> addressTargets = new HashMap<>();

    ControlSelector(Selection selection, Values values, Conditions conditions, CallSelector calls, Edges edges) {
        this.selection = selection;
        this.values = values;
        this.conditions = conditions;
        this.calls = calls;
        this.edges = edges;
        out = selection.out;
    }

    /** The machine block that the address of an IR block stands for. */
    MachineBlock addressTarget(Block block) {
        return addressTargets.getOrDefault(block, selection.head(block));
    }

    void conditionalBranch(Instruction branch) {
        MachineBlock ifTrue = selection.head(branch.successor(0));
        MachineBlock ifFalse = selection.head(branch.successor(1));
        branchOn(branch.operand(0), ifTrue, ifFalse, selection.frequencies.probability(branch.block(), 0), 0);
    }

    /** Branches on each side of an {@code and} or {@code or} of compares in turn, rather than computing it. */
    private void branchOn(Value condition, MachineBlock ifTrue, MachineBlock ifFalse, float probability, int depth) {
        Instruction logic = depth < DEEPEST_SPLIT && ifTrue != ifFalse ? splittable(condition) : null;
        if (logic == null) {
            edges.branch(conditions.test(condition), ifTrue, ifFalse, probability);
        } else if (logic.opcode() == Opcode.XOR) {
            branchOn(logic.operand(0), ifFalse, ifTrue, 1 - probability, depth + 1);
        } else if (isConjunction(logic)) {
            MachineBlock second = edges.newBlock();
            second.setCold(second.isCold() || (ifTrue.isCold() && ifFalse.isCold()));
            float first = (1 + probability) / 2;
            branchOn(logic.operand(0), second, ifFalse, first, depth + 1);
            edges.enter(second);
            branchOn(logic.operand(1), ifTrue, ifFalse, probability / first, depth + 1);
        } else {
            MachineBlock second = edges.newBlock();
            float first = probability / 2;
            branchOn(logic.operand(0), ifTrue, second, first, depth + 1);
            edges.enter(second);
            branchOn(logic.operand(logic.operandCount() - 1), ifTrue, ifFalse, first / (1 - first), depth + 1);
        }
    }

    private @Nullable Instruction splittable(Value condition) {
        if (!(condition instanceof Instruction logic) || selection.match(logic, logic.opcode()) == null) {
            return null;
        }
        boolean disjunction = logic.opcode() == Opcode.OR
                || (logic.opcode() == Opcode.SELECT && logic.operand(1) instanceof ConstantInt one && one.isOne());
        return disjunction || isConjunction(logic) || Conditions.isNot(logic) ? logic : null;
    }

    private static boolean isConjunction(Instruction logic) {
        return logic.opcode() == Opcode.AND
                || (logic.opcode() == Opcode.SELECT && logic.operand(2) instanceof ConstantInt zero && zero.isZero());
    }

    /** The call ends its block, so that the landing pad finds the registers as the call left them. */
    void invoke(Instruction invoke) {
        MachineBlock pad = selection.head(invoke.successor(1));
        MachineBlock returned = edges.newBlock();
        int[] arriving = calls.call(invoke, pad);
        edges.jump(returned);
        edges.connect(pad, selection.frequencies.probability(invoke.block(), 1));
        edges.enter(returned);
        calls.takeResults(invoke, arriving);
        edges.jump(selection.head(invoke.successor(0)));
    }

    void landingPad(Instruction pad) {
        selection.head(pad.block()).setLandingPad(true);
        out.emit(Op.INCOMING.code());
        for (int i = 0; i < Math.min(2, pad.type().elementCount()); i++) {
            int result = values.requestedPart(pad, i);
            if (result != Values.NONE) {
                out.with(Operand.fixed(Operand.def(result), i == 0 ? Registers.RAX : Registers.RDX));
            }
        }
    }

    /**
     * No moves can be put on the edge of a computed jump. So if this is the function's only one, each target that has
     * other ways in is reached through a block of its own, which the address then stands for.
     */
    void indirectBranch(Instruction branch, boolean isOnly) {
        Set<Block> targets = new LinkedHashSet<>();
        for (int slot = 0; slot < branch.successorCount(); slot++) {
            targets.add(branch.successor(slot));
        }
        out.emit(Op.JMP_TO.code(), values.use(branch.operand(0)));
        for (Block target : targets) {
            if (isOnly && (target.predecessorCount() > 1 || target.hasPhis())) {
                addressTargets.put(target, edges.newBlock());
            }
            MachineBlock block = addressTarget(target);
            block.setAddressTaken(true);
            out.with(Operand.block(block));
            edges.connect(block, 1f / targets.size());
        }
        for (Block target : targets) {
            if (addressTarget(target) != selection.head(target)) {
                edges.enter(addressTarget(target));
                edges.jump(selection.head(target));
            }
        }
    }

    void unreachable(Instruction instruction) {
        Instruction before = instruction.previous();
        boolean afterCall = before != null && before.opcode() == Opcode.CALL && before.intrinsic() == Intrinsic.NONE;
        out.emit(
                afterCall && !(before != null && before.callee() instanceof InlineAsm)
                        ? Op.UNREACHABLE.code()
                        : Op.UD2.code());
    }
}
