package dev.irmill.x86.select;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Type;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.isa.Trait;
import dev.irmill.x86.plan.Source;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Appends machine instructions to a list. Most methods make a virtual register for the result, and return it. */
final class Emitter {
    private final MachineFunction function;
    private final boolean hasAvx;

    /** By class: a register that was made and then proved unneeded, or -1. */
    private final int[] spares = new int[Registers.CLASSES];

    private IntList code = new IntList();
    private boolean flagsWritten;

    Emitter(MachineFunction function, boolean hasAvx) {
        this.hasAvx = hasAvx;
        this.function = function;
        Arrays.fill(spares, -1);
    }

    /** The size of the instructions that work on exactly this integer or pointer type. */
    static int sizeOf(Type type) {
        int bits = type.scalarBits();
        if (type.isPointer() || bits > Integer.SIZE) {
            return Op.QUAD;
        }
        return bits > Short.SIZE ? Op.LONG : bits / Short.SIZE;
    }

    /** The size in which arithmetic on this type is done: bytes and words are slower than 32 bits. */
    static int workingSizeOf(Type type) {
        return Math.max(Op.LONG, sizeOf(type));
    }

    static int classOf(Type type) {
        if (type.isInt() || type.isPointer()) {
            return Registers.GENERAL;
        }
        if (type.isVector()) {
            Shape shape = Source.shapeOf(type);
            return shape == Shape.K && type.elementCount() > Short.SIZE
                    ? Registers.LONG_MASK
                    : Registers.classOf(shape);
        }
        return type.isFloat() && type.scalarBits() <= Double.SIZE ? Registers.SCALAR : Registers.VECTOR;
    }

    /** Goes on at the end of another list. */
    void appendTo(IntList destination) {
        code = destination;
    }

    /** Starts on one IR instruction. */
    void begin(@Nullable MetadataNode location) {
        flagsWritten = false;
        function.setCurrentLocation(location);
    }

    /** Whether the code for the current IR instruction has changed the flags. */
    boolean hasWrittenFlags() {
        return flagsWritten;
    }

    /** The index that the next instruction will have in its list. */
    int position() {
        return code.size();
    }

    int newRegister(int registerClass) {
        int spare = spares[registerClass];
        spares[registerClass] = -1;
        return spare >= 0 ? spare : function.newRegister(registerClass);
    }

    int newGeneral() {
        return newRegister(Registers.GENERAL);
    }

    /** Makes the code from this index on compute into {@code result} what it left in {@code register}. */
    void deliver(int start, int register, int result) {
        int definition = code.size() - 1;
        while (definition >= start && !defines(code.get(definition), register)) {
            definition--;
        }
        if (definition < start) {
            int copy = Op.forClass(Op.OPAQUE.code(), function.registerClass(result));
            emit(copy, Operand.virtual(result, Operand.DEF | Operand.TIED), Operand.use(register));
            return;
        }
        for (int i = definition; i < code.size(); i++) {
            int instruction = code.get(i);
            for (int index = 0, count = function.operandCount(instruction); index < count; index++) {
                long operand = function.operand(instruction, index);
                if (Operand.isVirtual(operand) && Operand.index(operand) == register) {
                    function.setOperand(instruction, index, Operand.withIndex(operand, result));
                }
            }
        }
        spares[function.registerClass(register)] = register;
    }

    private boolean defines(int instruction, int register) {
        for (int index = 0, count = function.operandCount(instruction); index < count; index++) {
            long operand = function.operand(instruction, index);
            if (Operand.isVirtual(operand) && Operand.has(operand, Operand.DEF) && Operand.index(operand) == register) {
                return true;
            }
        }
        return false;
    }

    // Instructions, operand by operand

    Emitter emit(int opcode) {
        flagsWritten |= Op.of(opcode).has(Trait.WRITES_FLAGS);
        code.add(function.create(opcode));
        return this;
    }

    Emitter emit(int opcode, long first) {
        return emit(opcode).with(first);
    }

    Emitter emit(int opcode, long first, long second) {
        return emit(opcode).with(first).with(second);
    }

    void emit(int opcode, long first, Rm rm) {
        emit(opcode).with(first).with(rm);
    }

    /** Adds an operand to the last instruction. No other instruction may have been made since, not even a recipe. */
    Emitter with(long operand) {
        assert code.last() == function.instructionCount() - 1;
        function.addOperand(operand);
        return this;
    }

    Emitter with(Rm rm) {
        with(rm.first());
        if (rm.isMemory()) {
            with(rm.base()).with(rm.index());
            function.setAnnotation(code.last(), rm.annotation());
        }
        return this;
    }

    // Instructions with one result

    /** A general register from one input. */
    int unary(Op op, int size, Rm input) {
        return unary(op.code(size), Registers.GENERAL, input);
    }

    int unary(int opcode, int registerClass, Rm input) {
        int result = newRegister(registerClass);
        emit(opcode, Operand.def(result), input);
        return result;
    }

    /** A general register that starts as its only input. */
    int inPlace(Op op, int size, int input) {
        int result = newGeneral();
        emit(op.code(size), Operand.virtual(result, Operand.DEF | Operand.TIED), Operand.use(input));
        return result;
    }

    int binary(Op op, int size, int left, Rm right) {
        return binary(op.code(size), left, right);
    }

    int binary(Op op, int size, int left, long immediate) {
        return binary(op.code(size), left, Rm.immediate(immediate));
    }

    /** A two-address instruction, whose result is of its left input's class. */
    int binary(int opcode, int left, Rm right) {
        int result = newRegister(function.registerClass(left));
        int commutes = Op.of(opcode).has(Trait.COMMUTES) ? Operand.COMMUTES : 0;
        boolean apart = hasAvx && Op.of(opcode).hasVexForm();
        int role = Operand.DEF | (apart ? 0 : Operand.TIED) | commutes;
        emit(opcode | (apart ? Op.VEX : 0), Operand.virtual(result, role), Operand.use(left))
                .with(right);
        return result;
    }

    /** The same bits in a register of another class of their bank. */
    int copy(int input, int registerClass) {
        int result = newRegister(registerClass);
        int opcode = Op.forClass(Op.OPAQUE.code(), registerClass);
        emit(opcode, Operand.virtual(result, Operand.DEF | Operand.TIED), Operand.use(input));
        return result;
    }

    int unaryWithControl(int opcode, int registerClass, long control, Rm input) {
        int result = newRegister(registerClass);
        emit(opcode, Operand.def(result), Operand.immediate(control)).with(input);
        return result;
    }

    /** A product or a division, which takes and gives fixed registers. */
    void wide(Op op, int size, int left, Rm right, int inRax, int inRdx) {
        emit(
                        op.code(size),
                        Operand.fixed(Operand.def(inRax), Registers.RAX),
                        Operand.fixed(Operand.def(inRdx), Registers.RDX))
                .with(Operand.fixed(Operand.use(left), Registers.RAX))
                .with(right);
    }

    /** The sum of a base, which may be -1 for none, a scaled index and a displacement. */
    int lea(int size, int base, int index, int scaleLog2, int displacement) {
        long head = Memory.head(displacement, scaleLog2, Memory.NO_SEGMENT);
        return unary(Op.LEA, size, new Rm(head, base < 0 ? Operand.NONE : Operand.use(base), Operand.use(index), null));
    }

    /** Makes an {@code i1} of a register that other code filled, and of which only the lowest bit counts. */
    void lowBitInto(int result, int input) {
        deliver(position(), binary(Op.AND, Op.LONG, input, 1), result);
    }

    /** 1 if a condition holds, and else 0. */
    int materialize(Condition condition) {
        if (condition.isCompound()) {
            boolean both = condition == Condition.E_AND_NP;
            int equality = materialize(both ? Condition.E : Condition.NE);
            int order = materialize(both ? Condition.NP : Condition.P);
            return binary(both ? Op.AND : Op.OR, Op.LONG, equality, Rm.register(order));
        }
        int low = newGeneral();
        emit(Op.SET.code(Op.LONG, condition), Operand.def(low));
        return unary(Op.MOVZB, Op.LONG, Rm.register(low));
    }

    /** The second register if the condition, which is not compound, holds; else the first. */
    int choose(int size, Condition condition, int otherwise, int chosen) {
        Op op = function.registerClass(otherwise) == Registers.GENERAL ? Op.CMOV : Op.SSE_SELECT;
        int opcode = Op.forClass(op.code(size, condition), function.registerClass(otherwise));
        return binary(opcode, otherwise, Rm.only(Operand.use(chosen)));
    }
}
