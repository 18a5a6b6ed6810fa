package dev.irmill.x86.isa;

import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.regalloc.RegisterFile;
import java.util.List;
import java.util.Locale;

/** The registers' numbers, which are their encodings with 16 added for the vector ones and 32 for masks, and the System V conventions. */
public final class Registers implements RegisterFile {
    public static final int RAX = 0;
    public static final int RCX = 1;
    public static final int RDX = 2;
    public static final int RBX = 3;
    public static final int RSP = 4;
    public static final int RBP = 5;
    public static final int RSI = 6;
    public static final int RDI = 7;
    public static final int R8 = 8;
    public static final int R9 = 9;
    public static final int R10 = 10;
    public static final int R11 = 11;
    public static final int R12 = 12;
    public static final int XMM0 = 16;

    /** Never allocated: it carries values from slot to slot. */
    public static final int SCRATCH = XMM0 + 15;

    /** It cannot enable lanes, and is never allocated. */
    public static final int K0 = 32;

    /** Register class: integers and pointers. */
    public static final int GENERAL = 0;

    /** Register class: a float or a double in the low lane of an SSE register. */
    public static final int SCALAR = 1;

    /** Register class: all 128 bits of an SSE register. */
    public static final int VECTOR = 2;

    /** Register class: the 256 bits of a ymm register. */
    public static final int VECTOR256 = 3;

    /** Register class: the 512 bits of a zmm register. */
    public static final int VECTOR512 = 4;

    /** Register class: up to 16 lanes in a mask register, with anything above them. */
    public static final int MASK = 5;

    /** Register class: 32 or 64 lanes in a mask register, which takes AVX512BW. */
    public static final int LONG_MASK = 6;

    public static final int CLASSES = 7;

    public static final int CALLEE_SAVED = 1 << RBX | 1 << RBP | 0xf000;

    public static final int ALL_SSE = 0xffff_0000;
    public static final int CALLER_SAVED = ~CALLEE_SAVED & ~(1 << RSP);

    private static final long SSE = 0x7fff_0000;
    private static final long MASKS = 0xfeL << K0;
    private static final int CALL_MODIFIERS = Op.NO_TRACK | Op.RETURNS_TWICE | Op.KEEPS_NOTHING;
    private static final int[] DWARF_NUMBERS = {0, 2, 1, 3, 7, 6, 4, 5};
    private static final List<String> LEGACY_NAMES = List.of("ax", "cx", "dx", "bx", "sp", "bp", "si", "di");

    private final long general;
    private final boolean hasMasks;

    /** The stack pointer is never allocated, nor is any of this set. */
    public Registers(int reserved, boolean hasMasks) {
        this.hasMasks = hasMasks;
        general = 0xffff & ~(1 << RSP) & ~reserved;
    }

    /** The register that has this name at some size, in either case and without a percent sign; or -1. */
    public static int named(String name) {
        String wanted = "%" + name.toLowerCase(Locale.ROOT);
        for (int register = 0; register < Integer.SIZE; register++) {
            for (int size = Op.BYTE; size <= Op.QUAD; size++) {
                if (name(register, size).equals(wanted)) {
                    return register;
                }
            }
        }
        return -1;
    }

    /** The set of the general and vector registers among an instruction's operands. */
    public static int namedBy(MachineFunction function, int instruction) {
        int registers = 0;
        for (int index = 0, count = function.operandCount(instruction); index < count; index++) {
            long operand = function.operand(instruction, index);
            registers |=
                    Operand.isPhysical(operand) && !isMask(Operand.index(operand)) ? 1 << Operand.index(operand) : 0;
        }
        return registers;
    }

    public static boolean isSse(int register) {
        return register >= XMM0 && register < K0;
    }

    public static boolean isMask(int register) {
        return register >= K0;
    }

    public static boolean isWide(int registerClass) {
        return registerClass == VECTOR256 || registerClass == VECTOR512;
    }

    /** The register class for an operand's shape. */
    public static int classOf(Shape shape) {
        return switch (shape) {
            case XMM -> VECTOR;
            case YMM -> VECTOR256;
            case ZMM -> VECTOR512;
            case K -> MASK;
            default -> GENERAL;
        };
    }

    /** How many bytes a value of this class takes in memory. */
    public static int bytesOf(int registerClass) {
        return registerClass >= VECTOR && registerClass <= VECTOR512 ? 16 << (registerClass - VECTOR) : Long.BYTES;
    }

    /** The opcode that fills a whole register of this class from another or from memory. */
    public static int loadOpcode(int registerClass) {
        return switch (registerClass) {
            case GENERAL -> Op.LOAD.code(Op.QUAD);
            case SCALAR -> Op.MOVSD.code();
            case MASK, LONG_MASK -> Op.KMOV.code(registerClass == MASK ? Op.LONG : Op.QUAD);
            default -> Op.forClass(Op.MOVUPS.code(), registerClass);
        };
    }

    public static int storeOpcode(int registerClass) {
        return switch (registerClass) {
            case GENERAL -> Op.STORE.code(Op.QUAD);
            case SCALAR -> Op.STORE_SD.code();
            case MASK, LONG_MASK -> Op.STORE_MASK.code(registerClass == MASK ? Op.LONG : Op.QUAD);
            default -> Op.forClass(Op.STORE_UPS.code(), registerClass);
        };
    }

    /** A general register's number in unwind tables. */
    public static int dwarfNumber(int register) {
        return register < R8 ? DWARF_NUMBERS[register] : register;
    }

    /** The name in assembly text, for an access of one of {@link Op}'s sizes. */
    public static String name(int register, int size) {
        if (register >= XMM0) {
            return (isMask(register) ? Shape.K : Shape.XMM).nameOf(register);
        }
        if (register >= R8) {
            return "%r" + register + (size == Op.QUAD ? "" : "bwd".substring(size, size + 1));
        }
        String legacy = LEGACY_NAMES.get(register);
        return switch (size) {
            case Op.BYTE -> "%" + legacy.replace("x", "") + "l";
            case Op.WORD -> "%" + legacy;
            case Op.LONG -> "%e" + legacy;
            default -> "%r" + legacy;
        };
    }

    @Override
    public long allocatable(int registerClass) {
        if (registerClass == GENERAL) {
            return general;
        }
        return registerClass >= MASK ? MASKS : SSE;
    }

    @Override
    public long[] banks() {
        return hasMasks ? new long[] {general, SSE, MASKS} : new long[] {general, SSE};
    }

    @Override
    public long calleeSaved() {
        return CALLEE_SAVED & general;
    }

    @Override
    public long clobbers(int opcode) {
        if (!isCall(opcode)) {
            return 0;
        }
        return MASKS | ((general | SSE) & ((opcode & Op.KEEPS_NOTHING) != 0 ? -1 : CALLER_SAVED));
    }

    @Override
    public boolean isCall(int opcode) {
        return (opcode & ~CALL_MODIFIERS) == Op.CALL.code() || opcode == Op.TLS_CALL.code();
    }

    @Override
    public int spillSize(int registerClass) {
        return bytesOf(registerClass);
    }

    @Override
    public boolean canSwap(int registerClass) {
        return registerClass == GENERAL;
    }

    @Override
    public int jumpOpcode() {
        return Op.JMP.code();
    }
}
