package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Format;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Relation;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.object.ByteSink;

/** Encodes gfx11 instructions. */
public final class Encoder {
    public static final int LONGEST_INSTRUCTION = 20;

    /**
     * Where in the code for an address the two halves of the distance stand, and the point that it is measured from.
     */
    static final int DISTANCE_LOW = 8;

    static final int DISTANCE_HIGH = 16;
    static final int DISTANCE_ORIGIN = 4;
    static final int CODE_END = 0xbf800000 | Op.S_CODE_END.number() << 16;

    /** The fields of the two instructions that {@link Op#HALT} stands for. */
    static final int FATAL_HALT = 5;

    static final int BACK_TO_HALT = -2;

    private static final int SOP2 = 0x80000000;
    private static final int SOPK = 0xb0000000;
    private static final int SOP1 = 0xbe800000;
    private static final int SOPC = 0xbf000000;
    private static final int SOPP = 0xbf800000;
    private static final int VOPC = 0x7c000000;
    private static final int VOP1 = 0x7e000000;
    private static final int VOP3 = 0xd4000000;
    private static final int DS = 0xd8000000;
    private static final int FLAT = 0xdc000000;
    private static final int MUBUF = 0xe0000000;
    private static final int SMEM = 0xf4000000;
    private static final int VOP2_IN_VOP3 = 0x100;
    private static final int VOP1_IN_VOP3 = 0x180;
    private static final int S_GETPC_B64 = 0x47;
    private static final int NULL = Operand.index(Operands.NULL);

    private final MachineFunction code;
    private final ByteSink out;
    private long literal = Operands.NONE;

    Encoder(MachineFunction code, ByteSink out) {
        this.code = code;
        this.out = out;
    }

    public static int sizeOf(MachineFunction code, int instruction) {
        ByteSink bytes = new ByteSink();
        new Encoder(code, bytes).encode(instruction);
        return bytes.size();
    }

    /** Whether a vector instruction fits 32 bits: no modifiers, a VGPR as second source, and any mask in VCC. */
    static boolean isShort(MachineFunction code, int instruction) {
        Op op = Op.of(code, instruction);
        String kinds = op.results() + op.sources();
        boolean fits = op.format() != Format.VOP3 && kinds.indexOf('h') < 0;
        for (int i = 0; i < kinds.length(); i++) {
            long operand = code.operand(instruction, i);
            fits &= !Operand.isRegister(operand) || !Operand.has(operand, Operands.MODIFIERS);
            if (kinds.charAt(i) == 'c' || kinds.charAt(i) == 'm') {
                fits &= Operand.index(operand) == Operands.VCC;
            } else if (i == op.results().length() + 1) {
                fits &= Operands.isVgpr(operand);
            }
        }
        return fits;
    }

    /** Appends an instruction. Distances to blocks and symbols are left zero. */
    void encode(int instruction) {
        Op op = Op.of(code, instruction);
        int number = op.number();
        if (op.sources().endsWith("r")) {
            number = Relation.number(op, Operands.value(code.operand(instruction, code.operandCount(instruction) - 1)));
        }
        literal = Operands.NONE;
        switch (op.format()) {
            case SOP1 -> out.u32(SOP1 | result(instruction) << 16 | number << 8 | source(instruction, 0));
            case SOP2 ->
                out.u32(SOP2
                        | number << 23
                        | result(instruction) << 16
                        | source(instruction, 1) << 8
                        | source(instruction, 0));
            case SOPC -> out.u32(SOPC | number << 16 | source(instruction, 1) << 8 | source(instruction, 0));
            case SOPK -> out.u32(SOPK | number << 23 | NULL << 16 | field(instruction));
            case SOPP -> out.u32(SOPP | number << 16 | field(instruction));
            case VOP1, VOP2, VOPC, VOP3 -> vector(instruction, op, number);
            case SMEM, DS, FLAT -> access(op, Access.of(code, instruction));
            case MUBUF -> out.u32(MUBUF | number << 18).u32(0);
            case PSEUDO -> {
                if (op == Op.ADDRESS) {
                    address(result(instruction));
                } else if (op == Op.HALT) {
                    out.u32(SOPP | Op.S_SETHALT.number() << 16 | FATAL_HALT);
                    out.u32(SOPP | Op.S_BRANCH.number() << 16 | (BACK_TO_HALT & 0xffff));
                }
            }
        }
        if (literal != Operands.NONE) {
            out.u32(Operands.value(literal));
        }
    }

    private int result(int instruction) {
        return low(code.operand(instruction, 0));
    }

    /** A register's number within its bank. */
    private static int low(long register) {
        return register == Operands.NONE ? 0 : Operand.index(register) % Operands.FIRST_VGPR;
    }

    private int field(int instruction) {
        return Op.of(code, instruction).sources().equals("k") ? Operands.value(code.operand(instruction, 0)) : 0;
    }

    private int source(int instruction, int index) {
        Op op = Op.of(code, instruction);
        long operand = code.operand(instruction, op.results().length() + index);
        if (!Operand.isImmediate(operand)) {
            return Operand.index(operand);
        }
        if (op.sources().charAt(index) == 'k') {
            return Operands.value(operand);
        }
        int constant =
                Operands.constantCode(Operands.value(operand), op.sources().charAt(index));
        literal = constant == Operands.LITERAL ? operand : literal;
        return constant;
    }

    private void vector(int instruction, Op op, int number) {
        if (!isShort(code, instruction)) {
            longVector(
                    instruction,
                    op,
                    number
                            + (op.format() == Format.VOP1
                                    ? VOP1_IN_VOP3
                                    : op.format() == Format.VOP2 ? VOP2_IN_VOP3 : 0));
        } else if (op.format() == Format.VOP1) {
            out.u32(VOP1 | result(instruction) << 17 | number << 9 | source(instruction, 0));
        } else {
            int head = op.format() == Format.VOPC ? VOPC | number << 17 : number << 25 | result(instruction) << 17;
            out.u32(head | source(instruction, 1) % Operands.FIRST_VGPR << 9 | source(instruction, 0));
        }
    }

    private void longVector(int instruction, Op op, int number) {
        int first = VOP3 | number << 16 | result(instruction);
        int second = 0;
        if (op.results().length() > 1) {
            first |= Operand.index(code.operand(instruction, 1)) << 8;
        }
        for (int i = 0; i < op.encodedSources(); i++) {
            long operand = code.operand(instruction, op.results().length() + i);
            second |= source(instruction, i) << (9 * i);
            if (Operand.isRegister(operand)) {
                first |= Operand.has(operand, Operands.ABSOLUTE) ? 1 << (8 + i) : 0;
                second |= Operand.has(operand, Operands.NEGATED) ? 1 << (29 + i) : 0;
            }
        }
        out.u32(first).u32(second);
    }

    private void access(Op op, Access access) {
        int registers = low(access.result()) << 24 | low(access.data()) << 8 | low(access.address());
        if (op.format() == Format.SMEM) {
            out.u32(SMEM | op.number() << 18 | low(access.result()) << 6 | low(access.base()) / 2);
            out.u32(NULL << 25 | access.offset());
        } else if (op.format() == Format.DS) {
            out.u32(DS | op.number() << 18 | access.offset()).u32(registers | low(access.compared()) << 16);
        } else {
            int cache = ((access.cache() & Access.GLC) != 0 ? 1 << 14 : 0)
                    | ((access.cache() & Access.DLC) != 0 ? 1 << 13 : 0)
                    | ((access.cache() & Access.SLC) != 0 ? 1 << 15 : 0);
            int base = access.base() == Operands.NONE ? NULL : low(access.base());
            boolean scratchVgpr = access.space() == Space.SCRATCH && access.address() != Operands.NONE;
            out.u32(FLAT | op.number() << 18 | access.space().ordinal() << 16 | cache | (access.offset() & 0x1fff));
            out.u32(registers | base << 16 | (scratchVgpr ? 1 << 23 : 0));
        }
    }

    private void address(int pair) {
        out.u32(SOP1 | pair << 16 | S_GETPC_B64 << 8);
        out.u32(SOP2 | Op.S_ADD_U32.number() << 23 | pair << 16 | Operands.LITERAL << 8 | pair)
                .u32(0);
        out.u32(SOP2 | Op.S_ADDC_U32.number() << 23 | (pair + 1) << 16 | Operands.LITERAL << 8 | (pair + 1))
                .u32(0);
    }
}
