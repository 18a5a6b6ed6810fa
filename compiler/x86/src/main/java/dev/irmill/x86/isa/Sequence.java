package dev.irmill.x86.isa;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;

/** A list of instructions on physical registers, as the passes after allocation write them. */
public final class Sequence {
    private final MachineFunction function;
    private final IntList code;

    public Sequence(MachineFunction function, int capacity) {
        this.function = function;
        code = new IntList(capacity);
    }

    public static long use(int register) {
        return Operand.physical(register, Operand.USE);
    }

    public static long def(int register) {
        return Operand.physical(register, Operand.DEF);
    }

    public IntList code() {
        return code;
    }

    /** Appends an instruction that exists already. */
    public void add(int instruction) {
        code.add(instruction);
    }

    public void add(int opcode, long first) {
        code.add(function.create(opcode, first));
    }

    public void add(int opcode, long first, long second) {
        code.add(function.create(opcode, first, second));
    }

    public void add(int opcode, long first, long second, long third) {
        code.add(function.create(opcode, first, second, third));
    }

    public void add(int opcode, long first, long head, long base, long index) {
        add(opcode, first, head, base);
        function.addOperand(index);
    }

    /** Copies a register of this class. */
    public void move(int to, int from, int registerClass) {
        if (Registers.isMask(to)) {
            add(Registers.loadOpcode(registerClass), def(to), use(from));
        } else if (Registers.isWide(registerClass)) {
            add(Op.forClass(Op.MOVAPS.code(), registerClass), def(to), use(from));
        } else {
            move(to, from);
        }
    }

    /** Copies a general register, or the 128 bits of an SSE register. */
    public void move(int to, int from) {
        add(Registers.isSse(to) ? Op.MOVAPS.code() : Op.LOAD.code(Op.QUAD), def(to), use(from));
    }

    /** Sets a register to zero, which for a general one changes the flags. */
    public void clear(int register) {
        int opcode = Registers.isSse(register) ? Op.XORPS.code() : Op.XOR.code(Op.LONG);
        add(opcode, def(register), use(register), use(register));
    }

    public void lea(int result, int base, int displacement) {
        if (displacement == 0) {
            move(result, base);
        } else {
            add(Op.LEA.code(Op.QUAD), def(result), Memory.head(displacement), use(base), Operand.NONE);
        }
    }

    /** Changes a 64-bit register by an immediate. */
    public void arithmetic(Op op, int register, int immediate) {
        add(op.code(Op.QUAD), def(register), use(register), Operand.immediate(immediate));
    }
}
