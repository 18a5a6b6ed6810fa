package dev.irmill.x86.isa;

import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.regalloc.RegisterFile;
import java.util.List;
import java.util.Locale;

/** The registers' numbers, which are their encodings with 16 added for the SSE ones, and the System V conventions. */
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
    public static final int XMM0 = 16;

    /** Never allocated: it carries values from slot to slot. */
    public static final int SCRATCH = XMM0 + 15;

    /** Register class: integers and pointers. */
    public static final int GENERAL = 0;

    /** Register class: a float or a double in the low lane of an SSE register. */
    public static final int SCALAR = 1;

    /** Register class: all 128 bits of an SSE register. */
    public static final int VECTOR = 2;

    public static final int CALLEE_SAVED = 1 << RBX | 1 << RBP | 0xf000;

    public static final int ALL_SSE = 0xffff_0000;
    public static final int CALLER_SAVED = ~CALLEE_SAVED & ~(1 << RSP);

    private static final int SSE = 0x7fff_0000;
    private static final int CALL_MODIFIERS = Op.NO_TRACK | Op.RETURNS_TWICE | Op.KEEPS_NOTHING;
    private static final int[] DWARF_NUMBERS = {0, 2, 1, 3, 7, 6, 4, 5};
    private static final List<String> LEGACY_NAMES = List.of("ax", "cx", "dx", "bx", "sp", "bp", "si", "di");

    private final int general;

    /** The stack pointer is never allocated, nor is any of this set. */
    public Registers(int reserved) {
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

    /** The set of the physical registers among an instruction's operands. */
    public static int namedBy(MachineFunction function, int instruction) {
        int registers = 0;
        for (int index = 0, count = function.operandCount(instruction); index < count; index++) {
            long operand = function.operand(instruction, index);
            registers |= Operand.isPhysical(operand) ? 1 << Operand.index(operand) : 0;
        }
        return registers;
    }

    public static boolean isSse(int register) {
        return register >= XMM0;
    }

    /** A general register's number in unwind tables. */
    public static int dwarfNumber(int register) {
        return register < R8 ? DWARF_NUMBERS[register] : register;
    }

    /** The name in assembly text, for an access of one of {@link Op}'s sizes. */
    public static String name(int register, int size) {
        if (isSse(register)) {
            return "%xmm" + (register - XMM0);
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
    public int allocatable(int registerClass) {
        return registerClass == GENERAL ? general : SSE;
    }

    @Override
    public int[] banks() {
        return new int[] {general, SSE};
    }

    @Override
    public int calleeSaved() {
        return CALLEE_SAVED & general;
    }

    @Override
    public int clobbers(int opcode) {
        if (!isCall(opcode)) {
            return 0;
        }
        return (general | SSE) & ((opcode & Op.KEEPS_NOTHING) != 0 ? -1 : CALLER_SAVED);
    }

    @Override
    public boolean isCall(int opcode) {
        return (opcode & ~CALL_MODIFIERS) == Op.CALL.code() || opcode == Op.TLS_CALL.code();
    }

    @Override
    public int spillSize(int registerClass) {
        return registerClass == VECTOR ? 16 : 8;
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
