package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;

/** The numbers that stand for the operands of one arithmetic instruction, and the literal that may follow it. */
final class SourceFields {
    private static final int CDNA_M0 = 124;

    private final MachineFunction code;
    private final Generation generation;
    private int instruction;
    private long literal = Operands.NONE;

    SourceFields(MachineFunction code, Generation generation) {
        this.code = code;
        this.generation = generation;
    }

    void start(int next) {
        instruction = next;
        literal = Operands.NONE;
    }

    /** The first result's number within its bank; zero if there is none. */
    int result() {
        return Op.of(code, instruction).results().isEmpty()
                ? 0
                : register(code.operand(instruction, 0)) % Operands.FIRST_VGPR;
    }

    /** A source's code, or the value of a field; zero if the instruction has fewer. */
    int of(int index) {
        Op op = Op.of(code, instruction);
        if (index >= op.sources().length()) {
            return 0;
        }
        long operand = code.operand(instruction, op.results().length() + index);
        if (!Operand.isImmediate(operand)) {
            return register(operand);
        }
        if (op.sources().charAt(index) == 'k') {
            return Operands.value(operand);
        }
        int constant =
                Operands.constantCode(Operands.value(operand), op.sources().charAt(index));
        literal = constant == Operands.LITERAL ? operand : literal;
        return constant;
    }

    private int register(long operand) {
        return generation.isCdna() && Operand.index(operand) == Operand.index(Operands.M0)
                ? CDNA_M0
                : Operand.index(operand);
    }

    void writeLiteral(ByteSink out) {
        if (literal != Operands.NONE) {
            out.u32(Operands.value(literal));
        }
    }
}
