package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Format;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Relation;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.amdgpu.isa.WaitField;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Symbol;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** Spells instructions for LLVM's assembler, in the encoding that {@link Encoder} chooses. */
final class InstructionPrinter {
    private static final List<String> INLINE_FLOATS =
            List.of("0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494");
    private static final Map<Integer, String> MESSAGES = Map.of(1, "MSG_INTERRUPT", 0x80, "MSG_RTN_GET_DOORBELL");
    private static final Map<Integer, String> NAMED = Map.of(
            Operands.VCC,
            "vcc_lo",
            Operand.index(Operands.NULL),
            "null",
            Operand.index(Operands.EXEC),
            "exec_lo",
            Operand.index(Operands.M0),
            "m0",
            Operand.index(Operands.SHARED_BASE),
            "src_shared_base",
            Operand.index(Operands.PRIVATE_BASE),
            "src_private_base");

    private final MachineFunction code;
    private final String labelPrefix;
    private final ModuleData data;

    InstructionPrinter(MachineFunction code, String labelPrefix, ModuleData data) {
        this.code = code;
        this.labelPrefix = labelPrefix;
        this.data = data;
    }

    String label(int block) {
        return labelPrefix + block;
    }

    String print(int instruction) {
        Op op = Op.of(code, instruction);
        if (op.format().isAccess()) {
            return access(op, Access.of(code, instruction));
        }
        return switch (op) {
            case ADDRESS -> address(instruction);
            case HALT -> "s_sethalt " + Encoder.FATAL_HALT + "\n\ts_branch " + Encoder.BACK_TO_HALT;
            case S_TRAP, S_DENORM_MODE -> op.mnemonic() + " " + Operands.value(code.operand(instruction, 0));
            case S_SENDMSG, S_SENDMSG_RTN_B32 -> message(op, instruction);
            case S_WAITCNT ->
                op.mnemonic() + " "
                        + WaitField.of(Operands.value(code.operand(instruction, 0)))
                                .text();
            case S_WAITCNT_VSCNT -> op.mnemonic() + " null, " + Operands.value(code.operand(instruction, 0));
            default -> plain(op, instruction);
        };
    }

    private String message(Op op, int instruction) {
        int number = Operands.value(code.operand(instruction, op.results().length()));
        String result = op.results().isEmpty() ? "" : register(code.operand(instruction, 0)) + ", ";
        return op.mnemonic() + " " + result + "sendmsg(" + MESSAGES.getOrDefault(number, Integer.toString(number))
                + ")";
    }

    private String plain(Op op, int instruction) {
        String mnemonic = op.mnemonic();
        if (op.sources().endsWith("r")) {
            mnemonic = Relation.mnemonic(
                    op, Operands.value(code.operand(instruction, code.operandCount(instruction) - 1)));
        }
        if (op.format().isVectorAlu() && op.format() != Format.VOP3 && op != Op.V_READFIRSTLANE_B32) {
            mnemonic += Encoder.isShort(code, instruction) ? "_e32" : "_e64";
        }
        String kinds = op.results() + op.sources().substring(0, op.encodedSources());
        StringJoiner operands = new StringJoiner(", ", " ", "").setEmptyValue("");
        for (int i = 0; i < kinds.length(); i++) {
            operands.add(operand(code.operand(instruction, i), kinds.charAt(i)));
        }
        return mnemonic + operands;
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
        String name = register(operand) + (kind == 'h' && Operands.isVgpr(operand) ? ".l" : "");
        String magnitude = Operand.has(operand, Operands.ABSOLUTE) ? "|" + name + "|" : name;
        return Operand.has(operand, Operands.NEGATED) ? "-" + magnitude : magnitude;
    }

    private static String register(long operand) {
        if (operand == Operands.NONE) {
            return "off";
        }
        String bank = Operands.isVgpr(operand) ? "v" : "s";
        int first = Operand.index(operand) % Operands.FIRST_VGPR;
        int last = first + Operand.length(operand) - 1;
        return NAMED.getOrDefault(
                Operand.index(operand), first == last ? bank + first : bank + "[" + first + ":" + last + "]");
    }

    private static String access(Op op, Access access) {
        if (op.format() == Format.SMEM) {
            return op.mnemonic() + " " + register(access.result()) + ", " + register(access.base()) + ", 0x"
                    + Integer.toHexString(access.offset());
        }
        boolean based = access.space() == Space.GLOBAL || access.space() == Space.SCRATCH;
        StringJoiner operands = new StringJoiner(", ");
        if (access.result() != Operands.NONE) {
            operands.add(register(access.result()));
        }
        operands.add(register(access.address()));
        for (long data : new long[] {access.data(), access.compared()}) {
            if (data != Operands.NONE) {
                operands.add(register(data));
            }
        }
        if (based) {
            operands.add(register(access.base()));
        }
        return (op.format() == Format.FLAT ? access.space().name().toLowerCase(Locale.ROOT) + "_" : "")
                + op.mnemonic() + " " + operands
                + (access.offset() != 0 ? " offset:" + access.offset() : "")
                + ((access.cache() & Access.GLC) != 0 ? " glc" : "")
                + ((access.cache() & Access.SLC) != 0 ? " slc" : "")
                + ((access.cache() & Access.DLC) != 0 ? " dlc" : "");
    }

    private String address(int instruction) {
        long pair = code.operand(instruction, 0);
        String symbol = AssemblyWriter.quoted(data.nameOf((Symbol) code.referent(code.operand(instruction, 1))));
        String low = "s" + Operand.index(pair);
        String high = "s" + (Operand.index(pair) + 1);
        return "s_getpc_b64 " + register(pair)
                + "\n\ts_add_u32 " + low + ", " + low + ", " + symbol + "@rel32@lo+"
                + (Encoder.DISTANCE_LOW - Encoder.DISTANCE_ORIGIN)
                + "\n\ts_addc_u32 " + high + ", " + high + ", " + symbol + "@rel32@hi+"
                + (Encoder.DISTANCE_HIGH - Encoder.DISTANCE_ORIGIN);
    }
}
