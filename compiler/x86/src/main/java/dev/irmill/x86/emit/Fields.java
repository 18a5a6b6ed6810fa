package dev.irmill.x86.emit;

import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.x86.frame.FrameLayout;
import dev.irmill.x86.isa.Encoding;
import dev.irmill.x86.isa.Form;
import dev.irmill.x86.isa.Listed;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.isa.Signature;
import dev.irmill.x86.isa.Trait;
import org.jspecify.annotations.Nullable;

/** One instruction's operands, sorted into the fields of its encoding. The encoder and the printer both read this. */
final class Fields {
    static final int ABSENT = -1;

    private static final int MOST_SLOTS = 5;

    final MachineFunction function;
    private final FrameLayout frame;

    Op op = Op.NOP;
    int opcode;
    int size;

    /** The register of the ModRM byte or of the opcode, or {@link #ABSENT}. */
    int register;

    boolean registerIsDestination;
    boolean hasImmediate;
    long immediate;

    /** The row of a listed instruction, whose registers by slot are then in {@link #listed}; else null. */
    @Nullable
    Encoding row;

    final int[] listed = new int[MOST_SLOTS];

    // What a VEX or EVEX prefix holds. The source and the mask are registers, or absent.
    Encoding.Scheme scheme = Encoding.Scheme.LEGACY;
    int prefix;
    int map;
    int length;
    int source;
    int mask;
    boolean zeroing;
    int rounding;

    /** By how much a one-byte displacement is multiplied. */
    int displacementUnit;

    /** Whether a shift takes its count from {@code cl}. */
    boolean countInRegister;

    /** The rm operand if it is a register, or {@link #ABSENT}. */
    int rmRegister;

    /** Whether the rm operand is in memory, as the following fields describe. */
    boolean inMemory;

    int base;
    int index;
    int scaleLog2;
    int segment;
    int displacement;

    /** A {@link Operand#REFERENCE} that is added to the displacement or is jumped to, or {@link Operand#NONE}. */
    long reference;

    Fields(MachineFunction function, FrameLayout frame) {
        this.function = function;
        this.frame = frame;
    }

    void read(int instruction) {
        opcode = function.opcode(instruction);
        op = Op.of(opcode);
        size = Op.size(opcode);
        register = ABSENT;
        rmRegister = ABSENT;
        registerIsDestination = false;
        hasImmediate = false;
        countInRegister = false;
        inMemory = false;
        reference = Operand.NONE;
        row = null;
        scheme = Encoding.Scheme.LEGACY;
        prefix = op.prefix();
        displacementUnit = 1;
        switch (op.form()) {
            case LISTED -> readListed(instruction, Listed.rowOf(opcode));
            case TO_REGISTER -> readToRegister(instruction);
            case FROM_REGISTER -> readFromRegister(instruction);
            case ARITHMETIC -> readArithmetic(instruction);
            case IN_PLACE, DOUBLE_SHIFT -> readInPlace(instruction);
            case SINGLE -> readRm(instruction, Memory.lastOperand(function, instruction));
            case REGISTER_IN_OPCODE -> register = Operand.index(function.operand(instruction, 0));
            case LOAD_IMMEDIATE -> {
                register = Operand.index(function.operand(instruction, 0));
                long low = Integer.toUnsignedLong((int) Operand.value(function.operand(instruction, 1)));
                setImmediate(Operand.value(function.operand(instruction, 2)) << Integer.SIZE | low);
            }
            case TRANSFER, THREAD_LOCAL -> {
                long target = function.operand(instruction, 0);
                boolean throughTable = op.form() == Form.TRANSFER && Operand.modifier(target) == Memory.GOT;
                if (Operand.kind(target) == Operand.REFERENCE && !throughTable) {
                    reference = target;
                } else {
                    readRm(instruction, 0);
                }
            }
            case PSEUDO -> throw new IllegalStateException(op + " was not expanded");
            default -> {}
        }
        if ((opcode & Op.VEX) != 0 || op.signature() == Signature.K_KM) {
            readVexForm(instruction);
        }
    }

    private void readVexForm(int instruction) {
        int registerClass = Op.detail(opcode);
        length = Registers.isWide(registerClass) ? registerClass - Registers.VECTOR : 0;
        boolean whole = registerClass == Registers.VECTOR512;
        scheme = whole ? Encoding.Scheme.EVEX : Encoding.Scheme.VEX;
        displacementUnit = whole ? Shape.ZMM.bytes() : 1;
        map = 1;
        mask = ABSENT;
        zeroing = false;
        rounding = Listed.AS_USUAL;
        if (op.has(Trait.TWO_ADDRESS)) {
            source = Operand.index(function.operand(instruction, 1));
        } else if (op.has(Trait.MERGES)) {
            source = Registers.isSse(rmRegister) ? rmRegister : register;
        } else {
            source = ABSENT;
        }
    }

    private void readListed(int instruction, Encoding encoding) {
        Encoding.Bits bits = encoding.bits();
        row = encoding;
        scheme = bits.scheme();
        prefix = bits.prefix();
        map = bits.map();
        size = bits.size();
        length = bits.length();
        displacementUnit = bits.displacementUnit();
        source = ABSENT;
        int at = 0;
        for (int slot = 0; slot < encoding.operands().size(); slot++) {
            long operand = function.operand(instruction, at);
            listed[slot] = Operand.isPhysical(operand) ? Operand.index(operand) : ABSENT;
            switch (encoding.operands().get(slot).field()) {
                case REGISTER -> register = listed[slot];
                case RM, VECTOR_INDEX -> readRm(instruction, at);
                case VVVV -> source = listed[slot];
                case UPPER_IMMEDIATE -> setImmediate((listed[slot] - Registers.XMM0) * 0x10L);
                case IMMEDIATE -> setImmediate(Operand.value(operand));
            }
            boolean tied = slot == 0 && (opcode & Listed.TIED) != 0;
            at += Memory.isHead(operand) ? Memory.OPERANDS : tied ? 2 : 1;
        }
        mask = (opcode & Listed.MASKED) == 0 ? ABSENT : Operand.index(function.operand(instruction, at));
        zeroing = (opcode & Listed.ZEROING) != 0;
        rounding = Listed.rounding(opcode);
    }

    boolean rmIsByte() {
        if (row == null) {
            return op.sourceSize(size) == Op.BYTE;
        }
        return row.operands().get(row.operands().size() - 1).shape() == Shape.R8;
    }

    /** Whether the instruction takes a {@code lock} prefix. */
    boolean isLocked() {
        return row == null && (opcode & Op.LOCKED) != 0;
    }

    private void readToRegister(int instruction) {
        int last = Memory.lastOperand(function, instruction);
        register = Operand.index(function.operand(instruction, 0));
        registerIsDestination = true;
        if (Operand.isImmediate(function.operand(instruction, last - 1))) {
            setImmediate(Operand.value(function.operand(instruction, last - 1)));
        }
        readRm(instruction, last);
    }

    private void readFromRegister(int instruction) {
        long source = function.operand(instruction, 0);
        if (Operand.isImmediate(source)) {
            setImmediate(Operand.value(source));
        } else {
            register = Operand.index(source);
        }
        readRm(instruction, Memory.lastOperand(function, instruction));
    }

    private void readArithmetic(int instruction) {
        if (!Operand.isDef(function.operand(instruction, 0))) {
            readFromRegister(instruction);
        } else if (Operand.isImmediate(function.operand(instruction, 2))) {
            readInPlace(instruction);
        } else {
            readToRegister(instruction);
        }
    }

    private void readInPlace(int instruction) {
        rmRegister = Operand.index(function.operand(instruction, 0));
        if (op.form() == Form.DOUBLE_SHIFT) {
            register = Operand.index(function.operand(instruction, 2));
        }
        int count = function.operandCount(instruction);
        if (count > 2 && Operand.isImmediate(function.operand(instruction, count - 1))) {
            setImmediate(Operand.value(function.operand(instruction, count - 1)));
        } else {
            countInRegister = count > 2;
        }
    }

    private void setImmediate(long value) {
        hasImmediate = true;
        immediate = value;
    }

    private void readRm(int instruction, int at) {
        long first = function.operand(instruction, at);
        if (Operand.isPhysical(first)) {
            rmRegister = Operand.index(first);
        } else if (Memory.isHead(first)) {
            readAddress(first, function.operand(instruction, at + 1), function.operand(instruction, at + 2));
        } else {
            readAddress(Memory.head(0), first, Operand.NONE);
        }
    }

    private void readAddress(long head, long baseOperand, long indexOperand) {
        inMemory = true;
        displacement = Memory.displacement(head);
        scaleLog2 = Memory.scaleLog2(head);
        segment = Memory.segment(head);
        base = Operand.isPhysical(baseOperand) ? Operand.index(baseOperand) : ABSENT;
        index = Operand.isPhysical(indexOperand) ? Operand.index(indexOperand) : ABSENT;
        if (Operand.kind(baseOperand) == Operand.SLOT) {
            base = frame.baseRegister(Operand.index(baseOperand));
            displacement += frame.displacement(Operand.index(baseOperand));
        } else if (Operand.kind(baseOperand) == Operand.REFERENCE) {
            reference = baseOperand;
        } else if (Operand.kind(indexOperand) == Operand.REFERENCE) {
            reference = indexOperand;
        }
    }

    /** Whether a general-dynamic access calls its resolver through the global offset table. */
    boolean resolvesThroughTable() {
        return Operand.modifier(reference) == Memory.GOT;
    }

    boolean isRelativeToRip() {
        return reference != Operand.NONE && Operand.modifier(reference) != Memory.THREAD_OFFSET;
    }
}
