package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.isa.Controls;
import dev.irmill.amdgpu.isa.DualPart;
import dev.irmill.amdgpu.isa.Format;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;

/** Encodes vector arithmetic, in 32 bits where the operands allow that. */
final class VectorEncoder {
    private static final int VOPC = 0x7c000000;
    private static final int VOP1 = 0x7e000000;
    private static final int VOP3 = 0xd4000000;
    private static final int VOP3P = 0xcc000000;
    private static final int VOPD = 0xc8000000;
    private static final int CDNA_VOP3 = 0xd0000000;
    private static final int CDNA_VOP3P = 0xd3800000;
    private static final int FROM_OTHER_LANE = 0xfa;
    private static final int VOP2_IN_VOP3 = 0x100;
    private static final int VOP1_IN_VOP3 = 0x180;
    private static final int CDNA_VOP1_IN_VOP3 = 0x140;

    /** In the two words of a packed instruction: the upper half of the result comes from the upper half of each source. */
    private static final int THIRD_HIGH = 1 << 14;

    private static final int FIRST_TWO_HIGH = 3 << 27;

    private final MachineFunction code;
    private final Generation generation;
    private final SourceFields sources;
    private final ByteSink out;

    VectorEncoder(MachineFunction code, Generation generation, SourceFields sources, ByteSink out) {
        this.code = code;
        this.generation = generation;
        this.sources = sources;
        this.out = out;
    }

    /** Whether there are no modifiers, the second source is a VGPR, and any mask is in VCC. */
    static boolean isShort(MachineFunction code, Generation generation, int instruction) {
        Op op = Op.of(code, instruction);
        Format format = op.on(generation).format();
        String kinds = op.results() + op.sources();
        // On RDNA the short form of a half's instruction reaches only the first 128 VGPRs.
        boolean fits =
                format != Format.VOP3 && format != Format.VOP3P && (generation.isCdna() || kinds.indexOf('h') < 0);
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

    void encode(int instruction, int number) {
        Format format = Op.of(code, instruction).on(generation).format();
        if (format == Format.DPP) {
            out.u32(VOP1 | sources.result() << 17 | number << 9 | FROM_OTHER_LANE);
            out.u32(sources.of(1) << Byte.SIZE | sources.of(0) % Operands.FIRST_VGPR);
        } else if (format == Format.VOPD) {
            dual(instruction);
        } else if (format == Format.VOP3P) {
            packed(instruction, number);
        } else if (!isShort(code, generation, instruction)) {
            int vop1 = generation.isCdna() ? CDNA_VOP1_IN_VOP3 : VOP1_IN_VOP3;
            longForm(instruction, number + (format == Format.VOP1 ? vop1 : format == Format.VOP2 ? VOP2_IN_VOP3 : 0));
        } else if (format == Format.VOP1) {
            out.u32(VOP1 | sources.result() << 17 | number << 9 | sources.of(0));
        } else {
            int head = format == Format.VOPC ? VOPC | number << 17 : number << 25 | sources.result() << 17;
            out.u32(head | sources.of(1) % Operands.FIRST_VGPR << 9 | sources.of(0));
        }
    }

    private void longForm(int instruction, int number) {
        Op op = Op.of(code, instruction);
        int first = (generation.isCdna() ? CDNA_VOP3 : VOP3) | number << 16 | sources.result();
        int second = 0;
        if (op.results().length() > 1) {
            first |= Operand.index(code.operand(instruction, 1)) << 8;
        }
        for (int i = 0; i < op.encodedSources(); i++) {
            long operand = code.operand(instruction, op.results().length() + i);
            second |= sources.of(i) << (9 * i);
            if (Operand.isRegister(operand)) {
                first |= Operand.has(operand, Operands.ABSOLUTE) ? 1 << (8 + i) : 0;
                second |= Operand.has(operand, Operands.NEGATED) ? 1 << (29 + i) : 0;
            }
        }
        int controls = op.sources().endsWith("k") ? sources.of(3) : 0;
        out.u32(first | Controls.inFirstWord(controls)).u32(second);
    }

    private void packed(int instruction, int number) {
        Op op = Op.of(code, instruction);
        boolean hasHalves = !(op.isMatrixProduct() && generation.isCdna());
        int first = (generation.isCdna() ? CDNA_VOP3P : VOP3P)
                | number << 16
                | sources.result()
                | (hasHalves ? THIRD_HIGH : 0);
        int second = hasHalves ? FIRST_TWO_HIGH : 0;
        switch (op) {
            case V_ACCVGPR_READ_B32 -> second |= Operands.FIRST_VGPR + sources.of(0);
            case V_ACCVGPR_WRITE_B32 -> {
                first |= sources.of(0);
                second |= sources.of(1);
            }
            default -> {
                first |= Controls.inFirstWord(sources.of(3));
                second |=
                        Controls.inSecondWord(sources.of(3)) | sources.of(2) << 18 | sources.of(1) << 9 | sources.of(0);
            }
        }
        out.u32(first).u32(second);
    }

    /** The second result's lowest bit is the opposite of the first's. */
    private void dual(int instruction) {
        int parts = DualPart.of(code, instruction, 0).number() << 22
                | DualPart.of(code, instruction, 1).number() << 17;
        int results = sources.result() << 24 | (MemoryEncoder.low(code.operand(instruction, 1)) / 2) << 17;
        out.u32(VOPD | parts | halfSources(0)).u32(results | halfSources(2));
    }

    private int halfSources(int first) {
        int second = sources.of(first + 1);
        return Math.max(0, second - Operands.FIRST_VGPR) << 9 | sources.of(first);
    }
}
