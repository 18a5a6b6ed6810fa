package dev.irmill.x86.finish;

import static dev.irmill.x86.isa.Op.QUAD;
import static dev.irmill.x86.isa.Sequence.def;
import static dev.irmill.x86.isa.Sequence.use;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.x86.isa.Form;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Sequence;
import java.util.ArrayList;
import java.util.List;

/** Expands the instructions that hide jumps. It comes last, when no pass needs to see or change the edges any more. */
public final class JumpExpansion {
    private static final int ENTRY_SCALE_LOG2 = 2;
    private static final int FIRST_TARGET = 3;

    private final MachineFunction function;

    private JumpExpansion(MachineFunction function) {
        this.function = function;
    }

    public static void run(MachineFunction function) {
        JumpExpansion expansion = new JumpExpansion(function);
        for (MachineBlock block : function.blocks()) {
            if (expansion.hidesJumps(block.code())) {
                expansion.expand(block);
            }
        }
    }

    private boolean hidesJumps(IntList code) {
        for (int i = 0; i < code.size(); i++) {
            if (Op.of(function.opcode(code.get(i))).form() == Form.PSEUDO) {
                return true;
            }
        }
        return false;
    }

    private void expand(MachineBlock block) {
        IntList code = block.code();
        Sequence out = new Sequence(function, code.size() + 4);
        for (int i = 0; i < code.size(); i++) {
            int instruction = code.get(i);
            function.setCurrentLocation(function.location(instruction));
            switch (Op.of(function.opcode(instruction))) {
                case SWITCH -> jumpThroughTable(instruction, out);
                case SSE_SELECT -> jumpOverMove(instruction, out);
                default -> out.add(instruction);
            }
        }
        block.setCode(out.code());
    }

    private void jumpThroughTable(int instruction, Sequence out) {
        int table = Operand.index(function.operand(instruction, 0));
        int target = Operand.index(function.operand(instruction, 1));
        long index = function.operand(instruction, 2);
        List<Integer> blocks = new ArrayList<>();
        for (int i = FIRST_TARGET; i < function.operandCount(instruction); i++) {
            blocks.add(Operand.index(function.operand(instruction, i)));
        }
        long reference = function.reference(new Memory.JumpTable(blocks), Memory.DIRECT);
        out.add(Op.LEA.code(QUAD), def(table), Memory.head(0), reference, Operand.NONE);
        long entry = Memory.head(0, ENTRY_SCALE_LOG2, Memory.NO_SEGMENT);
        out.add(Op.MOVSL.code(QUAD), def(target), entry, use(table), index);
        out.add(Op.ADD.code(QUAD), def(target), use(target), use(table));
        out.add(Op.JMP_TO.code() | (function.opcode(instruction) & Op.NO_TRACK), use(target));
    }

    private void jumpOverMove(int instruction, Sequence out) {
        long past = Operand.block(function.newBlock());
        out.add(Op.J.code(Op.LONG, Op.condition(function.opcode(instruction)).inverse()), past);
        out.move(
                Operand.index(function.operand(instruction, 0)),
                Operand.index(function.operand(instruction, 2)),
                Op.detail(function.opcode(instruction)));
        out.add(Op.LABEL.code(), past);
    }
}
