package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Encoding;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Relation;
import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;

/** Encodes instructions for one generation. */
public final class Encoder {
    public static final int LONGEST_INSTRUCTION = 32;

    /** Where in the code for an address the distance is measured from. */
    static final int DISTANCE_ORIGIN = 4;

    /** The fields of the two instructions that {@link Op#HALT} stands for. */
    static final int FATAL_HALT = 5;

    static final int BACK_TO_HALT = -2;

    /** The field of the {@code s_wait_alu} that lets RDNA4 read what a scalar instruction has just written. */
    static final int SCALAR_RESULTS = 0xff9e;

    private static final int SOP2 = 0x80000000;
    private static final int SOPK = 0xb0000000;
    private static final int SOP1 = 0xbe800000;
    private static final int SOPC = 0xbf000000;
    private static final int SOPP = 0xbf800000;
    private static final int NULL = Operand.index(Operands.NULL);

    private final MachineFunction code;
    private final Generation generation;
    private final ByteSink out;
    private final SourceFields sources;

    Encoder(MachineFunction code, Generation generation, ByteSink out) {
        this.code = code;
        this.generation = generation;
        this.out = out;
        this.sources = new SourceFields(code, generation);
    }

    public static int sizeOf(MachineFunction code, Generation generation, int instruction) {
        ByteSink bytes = new ByteSink();
        new Encoder(code, generation, bytes).encode(instruction);
        return bytes.size();
    }

    /** What fills the text between and behind kernels. */
    static int padding(Generation generation) {
        return SOPP
                | (generation.isCdna() ? Op.S_NOP : Op.S_CODE_END)
                                .on(generation)
                                .number()
                        << 16;
    }

    /** Where in the code for an address the low or the high half of the distance stands. */
    static int distanceField(Generation generation, boolean high) {
        if (generation == Generation.RDNA4) {
            return high ? 28 : 16;
        }
        return high ? 16 : 8;
    }

    /** Appends an instruction. Distances to blocks and symbols are left zero. */
    void encode(int instruction) {
        Op op = Op.of(code, instruction);
        Encoding encoding = op.on(generation);
        int number = encoding.number();
        if (op.sources().endsWith("r")) {
            number = Relation.number(
                    encoding, Operands.value(code.operand(instruction, code.operandCount(instruction) - 1)));
        }
        sources.start(instruction);
        switch (encoding.format()) {
            case SOP1 -> out.u32(SOP1 | sources.result() << 16 | number << 8 | sources.of(0));
            case SOP2 -> out.u32(SOP2 | number << 23 | sources.result() << 16 | sources.of(1) << 8 | sources.of(0));
            case SOPC -> out.u32(SOPC | number << 16 | sources.of(1) << 8 | sources.of(0));
            case SOPK -> withConstant(op, number);
            case SOPP -> out.u32(SOPP | number << 16 | (op.isBranch() ? 0 : sources.of(0)));
            case VOP1, VOP2, VOPC, VOP3, VOP3P, VOPD, DPP ->
                new VectorEncoder(code, generation, sources, out).encode(instruction, number);
            case SMEM, DS, FLAT -> new MemoryEncoder(generation, out).access(encoding, Access.of(code, instruction));
            case IMAGE -> new ResourceEncoder(generation, out).image(op, Access.of(code, instruction));
            case CACHE -> new MemoryEncoder(generation, out).cacheControl(number, sources.of(0));
            case PSEUDO -> {
                if (op == Op.ADDRESS) {
                    address(sources.result());
                } else if (op == Op.HALT) {
                    control(Op.S_SETHALT, FATAL_HALT);
                    control(Op.S_BRANCH, BACK_TO_HALT);
                }
            }
        }
        sources.writeLiteral(out);
    }

    private void withConstant(Op op, int number) {
        if (op == Op.S_SETREG_IMM32_B32) {
            out.u32(SOPK | number << 23 | sources.of(0)).u32(sources.of(1));
        } else {
            out.u32(SOPK | number << 23 | NULL << 16 | sources.of(0));
        }
    }

    private int numberOf(Op op) {
        return op.on(generation).number();
    }

    private void control(Op op, int field) {
        out.u32(SOPP | numberOf(op) << 16 | (field & 0xffff));
    }

    /** RDNA4's program counter has 48 bits, and comes without their sign. */
    private void address(int pair) {
        int high = pair + 1;
        out.u32(SOP1 | pair << 16 | numberOf(Op.S_GETPC_B64) << 8);
        if (generation == Generation.RDNA4) {
            control(Op.S_WAITCNT_DEPCTR, SCALAR_RESULTS);
            out.u32(SOP1 | high << 16 | numberOf(Op.S_SEXT_I32_I16) << 8 | high);
        }
        out.u32(SOP2 | numberOf(Op.S_ADD_U32) << 23 | pair << 16 | Operands.LITERAL << 8 | pair)
                .u32(0);
        if (generation == Generation.RDNA4) {
            control(Op.S_WAITCNT_DEPCTR, SCALAR_RESULTS);
        }
        out.u32(SOP2 | numberOf(Op.S_ADDC_U32) << 23 | high << 16 | Operands.LITERAL << 8 | high)
                .u32(0);
    }
}
