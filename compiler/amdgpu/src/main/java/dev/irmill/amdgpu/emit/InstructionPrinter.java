package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.CacheBits;
import dev.irmill.amdgpu.isa.Controls;
import dev.irmill.amdgpu.isa.DualPart;
import dev.irmill.amdgpu.isa.Encoding;
import dev.irmill.amdgpu.isa.Format;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.ImageShape;
import dev.irmill.amdgpu.isa.LaneShift;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Relation;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.amdgpu.isa.WaitField;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** Spells instructions for LLVM's assembler, in the encoding that {@link Encoder} chooses. */
final class InstructionPrinter {
    private static final List<String> INLINE_FLOATS =
            List.of("0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494");
    private static final Map<Integer, String> MESSAGES = Map.of(1, "MSG_INTERRUPT", 0x80, "MSG_RTN_GET_DOORBELL");
    private static final Map<Integer, String> ON_CDNA =
            Map.of(Operands.FLAT_SCRATCH, "flat_scratch_lo", Operands.FLAT_SCRATCH + 1, "flat_scratch_hi");

    private static final Map<Integer, String> SPECIAL = Map.of(
            Operands.VCC,
            "vcc_lo",
            Operands.VCC + 1,
            "vcc_hi",
            Operands.EXEC,
            "exec_lo",
            Operand.index(Operands.TTMP7),
            "ttmp7",
            Operand.index(Operands.TTMP9),
            "ttmp9",
            Operand.index(Operands.NULL),
            "null",
            Operand.index(Operands.M0),
            "m0",
            Operand.index(Operands.SHARED_BASE),
            "src_shared_base",
            Operand.index(Operands.PRIVATE_BASE),
            "src_private_base");

    private final MachineFunction code;
    private final Generation generation;
    private final String labelPrefix;
    private final ModuleData data;

    InstructionPrinter(MachineFunction code, Generation generation, String labelPrefix, ModuleData data) {
        this.generation = generation;
        this.code = code;
        this.labelPrefix = labelPrefix;
        this.data = data;
    }

    String label(int block) {
        return labelPrefix + block;
    }

    String print(int instruction) {
        Op op = Op.of(code, instruction);
        if (op.isAccess()) {
            return access(op, Access.of(code, instruction));
        }
        if (op.on(generation).format() == Format.CACHE) {
            return op.mnemonic() + CacheBits.text(Operands.value(code.operand(instruction, 0)), op, generation);
        }
        return switch (op) {
            case V_ACCVGPR_READ_B32 ->
                op.mnemonic() + " " + register(code.operand(instruction, 0)) + ", a"
                        + Operands.value(code.operand(instruction, 1));
            case V_ACCVGPR_WRITE_B32 ->
                op.mnemonic() + " a" + Operands.value(code.operand(instruction, 0)) + ", "
                        + operand(code.operand(instruction, 1), 'i');
            case V_DUAL -> half(instruction, 0) + " :: " + half(instruction, 1);
            case ADDRESS -> address(instruction);
            case HALT -> "s_sethalt " + Encoder.FATAL_HALT + "\n\ts_branch " + Encoder.BACK_TO_HALT;
            case S_TRAP, S_DENORM_MODE, S_NOP, S_BARRIER_WAIT ->
                op.mnemonic() + " " + (short) Operands.value(code.operand(instruction, 0));
            case S_SENDMSG, S_SENDMSG_RTN_B32 -> message(op, instruction);
            case S_WAITCNT ->
                op.mnemonic() + " "
                        + WaitField.of(Operands.value(code.operand(instruction, 0)), generation)
                                .text();
            case S_WAITCNT_VSCNT -> op.mnemonic() + " null, " + Operands.value(code.operand(instruction, 0));
            default -> plain(op, instruction);
        };
    }

    private String half(int instruction, int half) {
        DualPart part = DualPart.of(code, instruction, half);
        String second = part == DualPart.MOV_B32 ? "" : ", " + register(code.operand(instruction, 3 + 2 * half));
        return part.mnemonic(generation) + " " + register(code.operand(instruction, half)) + ", "
                + operand(code.operand(instruction, 2 + 2 * half), 'i') + second;
    }

    private String message(Op op, int instruction) {
        int number = Operands.value(code.operand(instruction, op.results().length()));
        String result = op.results().isEmpty() ? "" : register(code.operand(instruction, 0)) + ", ";
        String name = MESSAGES.get(number);
        return op.mnemonic() + " " + result + (name == null ? Integer.toString(number) : "sendmsg(" + name + ")");
    }

    private String plain(Op op, int instruction) {
        Format format = op.on(generation).format();
        String mnemonic = op.on(generation).mnemonic();
        if (op.sources().endsWith("r")) {
            mnemonic = Relation.mnemonic(
                    op, Operands.value(code.operand(instruction, code.operandCount(instruction) - 1)));
        }
        if (op.isVectorAlu() && format.compareTo(Format.VOP3) < 0 && op != Op.V_NOP && op != Op.V_READFIRSTLANE_B32) {
            mnemonic += VectorEncoder.isShort(code, generation, instruction) ? "_e32" : "_e64";
        }
        String kinds = op.results() + op.sources().substring(0, op.encodedSources());
        StringJoiner operands = new StringJoiner(", ", " ", "").setEmptyValue("");
        for (int i = 0; i < kinds.length(); i++) {
            operands.add(operand(code.operand(instruction, i), kinds.charAt(i)));
        }
        if (!op.isVectorAlu() || !op.sources().endsWith("k")) {
            return mnemonic + operands;
        }
        int field = Operands.value(
                code.operand(instruction, op.results().length() + op.sources().length() - 1));
        return mnemonic
                + operands
                + (format == Format.DPP
                        ? " " + LaneShift.of(field).text(generation)
                        : Controls.text(field, op, generation));
    }

    private String operand(long operand, char kind) {
        if (Operand.isBlock(operand)) {
            return label(Operand.index(operand));
        }
        if (Operand.isImmediate(operand)) {
            int value = Operands.value(operand);
            int constant = kind == 'k' ? Operands.LITERAL : Operands.constantCode(value, kind);
            if (constant == Operands.LITERAL) {
                return "0x" + Integer.toHexString(value);
            }
            boolean integer = constant < Operands.FIRST_INLINE_FLOAT;
            return integer ? Short.toString((short) value) : INLINE_FLOATS.get(constant - Operands.FIRST_INLINE_FLOAT);
        }
        String name = register(operand)
                + (kind == 'h' && generation == Generation.RDNA3 && Operands.isVgpr(operand) ? ".l" : "");
        String magnitude = Operand.has(operand, Operands.ABSOLUTE) ? "|" + name + "|" : name;
        return Operand.has(operand, Operands.NEGATED) ? "-" + magnitude : magnitude;
    }

    private String register(long operand) {
        if (operand == Operands.NONE) {
            return "off";
        }
        String bank = Operands.isVgpr(operand) ? "v" : "s";
        int first = Operand.index(operand) % Operands.FIRST_VGPR;
        int last = first + Operand.length(operand) - 1;
        String special = SPECIAL.get(Operand.index(operand));
        if (special != null) {
            return first == last ? special : special.replace("_lo", "");
        }
        String numbered = first == last ? bank + first : bank + "[" + first + ":" + last + "]";
        return generation.isCdna() ? ON_CDNA.getOrDefault(Operand.index(operand), numbered) : numbered;
    }

    private String access(Op op, Access access) {
        Encoding encoding = op.on(generation);
        if (encoding.format() == Format.SMEM) {
            return encoding.mnemonic() + " " + register(access.result()) + ", " + register(access.base()) + ", 0x"
                    + Integer.toHexString(access.offset());
        }
        if (access.space().hasResource()) {
            return resource(op, access);
        }
        boolean based = access.space() == Space.GLOBAL || access.space() == Space.SCRATCH;
        StringJoiner operands = new StringJoiner(", ");
        if (access.result() != Operands.NONE) {
            operands.add(register(access.result()));
        }
        operands.add(register(access.address()));
        for (long data : new long[] {access.data(), access.second()}) {
            if (data != Operands.NONE) {
                operands.add(register(data));
            }
        }
        if (based) {
            operands.add(register(access.base()));
        }
        String prefix = encoding.format() == Format.FLAT ? access.space().name().toLowerCase(Locale.ROOT) + "_" : "";
        String offset = access.offset() != 0 ? " offset:" + access.offset() : "";
        if (op.hasTwoOffsets()) {
            offset = " offset0:" + (access.offset() & 0xff) + " offset1:" + (access.offset() >> Byte.SIZE);
        }
        return prefix + encoding.mnemonic() + " " + operands + offset + CacheBits.text(access.cache(), op, generation);
    }

    private String resource(Op op, Access access) {
        String cache = CacheBits.text(access.cache(), op, generation);
        String start =
                op.on(generation).mnemonic() + " " + register(op.isLoad() ? access.result() : access.data()) + ", ";
        if (access.space() == Space.IMAGE) {
            String sampler = op.samples() ? ", " + register(access.second()) : "";
            return start + coordinates(op, access.address()) + ", " + register(access.base()) + sampler
                    + ImageShape.of(access.offset()).text(cache);
        }
        String scalar =
                access.second() != Operands.NONE ? register(access.second()) : generation.isCdna() ? "0" : "null";
        String parts = access.space() == Space.INDEXED_BUFFER ? " idxen offen" : " offen";
        return "buffer_" + start + register(access.address()) + ", " + register(access.base()) + ", " + scalar + parts
                + " offset:" + access.offset() + cache;
    }

    private String coordinates(Op op, long tuple) {
        int length = Operand.length(tuple);
        if (generation != Generation.RDNA4 || length == 1) {
            return register(tuple);
        }
        int fields = Math.min(length, ResourceEncoder.addressFields(op));
        StringJoiner list = new StringJoiner(", ", "[", "]");
        for (int i = 0; i < fields; i++) {
            list.add(register(Operands.physical(Operand.index(tuple) + i, i + 1 < fields ? 1 : length - i)));
        }
        return list.toString();
    }

    private String address(int instruction) {
        long pair = code.operand(instruction, 0);
        String symbol = AssemblyWriter.quoted(data.nameOf((Symbol) code.referent(code.operand(instruction, 1))));
        String low = "s" + Operand.index(pair);
        String high = "s" + (Operand.index(pair) + 1);
        String wait = "s_wait_alu 0x" + Integer.toHexString(Encoder.SCALAR_RESULTS);
        List<String> lines = new ArrayList<>(List.of("s_getpc_b64 " + register(pair)));
        if (generation == Generation.RDNA4) {
            lines.addAll(List.of(wait, "s_sext_i32_i16 " + high + ", " + high));
        }
        lines.add(addDistance(Op.S_ADD_U32, low, symbol + "@rel32@lo", false));
        if (generation == Generation.RDNA4) {
            lines.add(wait);
        }
        lines.add(addDistance(Op.S_ADDC_U32, high, symbol + "@rel32@hi", true));
        return String.join("\n\t", lines);
    }

    private String addDistance(Op add, String register, String relocation, boolean high) {
        int addend = Encoder.distanceField(generation, high) - Encoder.DISTANCE_ORIGIN;
        return add.on(generation).mnemonic() + " " + register + ", " + register + ", " + relocation + "+" + addend;
    }
}
