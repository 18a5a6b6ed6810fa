package dev.irmill.x86.emit;

import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Symbol;
import dev.irmill.opt.machine.Feature;
import dev.irmill.x86.isa.Encoding;
import dev.irmill.x86.isa.Listed;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.isa.Signature;
import dev.irmill.x86.isa.Trait;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.LongFunction;

/** Spells one instruction in AT&amp;T syntax. */
final class InstructionPrinter {
    private static final String SUFFIXES = "bwlq";
    private static final List<String> ROUNDINGS = List.of("{rn-sae}", "{rd-sae}", "{ru-sae}", "{rz-sae}", "{sae}");

    private final Fields fields;
    private final LongFunction<String> names;

    /** The names are those of reference operands. */
    InstructionPrinter(Fields fields, LongFunction<String> names) {
        this.fields = fields;
        this.names = names;
    }

    /** The instruction that the fields hold, which is no branch to a block. */
    String print() {
        return switch (fields.op.form()) {
            case PLAIN -> fields.op.mnemonic();
            case TRANSFER ->
                ((fields.opcode & Op.NO_TRACK) != 0 ? "notrack " : "") + fields.op.mnemonic() + "\t" + target();
            case THREAD_LOCAL -> threadLocal();
            case LISTED -> listed(Objects.requireNonNull(fields.row));
            default ->
                (fields.isLocked() ? "lock " : (fields.opcode & Op.VEX) != 0 ? "v" : "") + mnemonic() + "\t"
                        + operands();
        };
    }

    private String listed(Encoding row) {
        List<String> operands = new ArrayList<>();
        for (int i = 0; i < row.operands().size(); i++) {
            Encoding.Slot slot = row.operands().get(i);
            if (slot.field() == Encoding.Field.IMMEDIATE) {
                operands.add("$" + (fields.immediate & 0xff));
            } else if (fields.listed[i] == Fields.ABSENT) {
                operands.add(address(slot.field() == Encoding.Field.VECTOR_INDEX ? slot.shape() : Shape.R64));
            } else {
                operands.add(slot.shape().nameOf(fields.listed[i]));
            }
        }
        if (fields.mask != Fields.ABSENT) {
            operands.set(0, operands.get(0) + " {" + Shape.K.nameOf(fields.mask) + (fields.zeroing ? "} {z}" : "}"));
        }
        if (fields.rounding != Listed.AS_USUAL) {
            // It stands after an immediate or a general register, and before the vectors.
            Shape last = row.operands().get(operands.size() - 1).shape();
            operands.add(operands.size() - (last.isVector() ? 0 : 1), ROUNDINGS.get(fields.rounding));
        }
        Collections.reverse(operands);
        boolean twinOfEvex = (row.features() & (Feature.AVXVNNI.bit() | Feature.AVXIFMA.bit())) != 0;
        String mnemonic = (twinOfEvex ? "{vex} " : "") + row.mnemonic() + (fields.inMemory ? row.suffix() : "");
        return operands.isEmpty() ? mnemonic : mnemonic + "\t" + String.join(", ", operands);
    }

    private String threadLocal() {
        String address = ".byte\t0x66\n\tleaq\t" + names.apply(fields.reference) + "@TLSGD(%rip), %rdi\n\t";
        return fields.resolvesThroughTable()
                ? address + ".byte\t0x66\n\trex64\n\tcallq\t*__tls_get_addr@GOTPCREL(%rip)"
                : address + ".value\t0x6666\n\trex64\n\tcallq\t__tls_get_addr@PLT";
    }

    private String mnemonic() {
        Op op = fields.op;
        if (op == Op.MOV_TO_SSE || op == Op.MOV_FROM_SSE) {
            return fields.size == Op.QUAD ? "movq" : "movd";
        }
        if (op.signature() == Signature.K_KM) {
            return fields.size == Op.QUAD ? "kmovq" : "kmovw";
        }
        if (op == Op.MOV_IMMEDIATE && fields.size == Op.QUAD && fields.immediate != (int) fields.immediate) {
            return "movabsq";
        }
        String condition =
                op.has(Trait.CONDITIONAL) ? Op.condition(fields.opcode).suffix() : "";
        return op.mnemonic()
                + condition
                + (op.has(Trait.SUFFIX) ? SUFFIXES.substring(fields.size, fields.size + 1) : "");
    }

    private String operands() {
        StringJoiner list = new StringJoiner(", ");
        if (fields.hasImmediate) {
            list.add("$" + (fields.size == Op.QUAD ? fields.immediate : (int) fields.immediate));
        } else if (fields.countInRegister) {
            list.add("%cl");
        }
        if (fields.register != Fields.ABSENT && !fields.registerIsDestination) {
            list.add(name(fields.register, fields.size));
        }
        if (fields.inMemory) {
            list.add(address(Shape.R64));
        } else if (fields.rmRegister != Fields.ABSENT) {
            list.add(name(fields.rmRegister, fields.op.sourceSize(fields.size)));
        }
        if (fields.scheme != Encoding.Scheme.LEGACY && fields.source != Fields.ABSENT) {
            list.add(name(fields.source, fields.size));
        }
        if (fields.registerIsDestination) {
            list.add(name(fields.register, fields.size));
        }
        return list.toString();
    }

    private String name(int register, int size) {
        boolean wide = Registers.isWide(Op.detail(fields.opcode));
        return wide
                ? Shape.vector(Shape.XMM.bytes() << fields.length).nameOf(register)
                : Registers.name(register, size);
    }

    private String target() {
        if (fields.inMemory) {
            return "*" + address(Shape.R64);
        }
        if (fields.rmRegister != Fields.ABSENT) {
            return "*" + Registers.name(fields.rmRegister, Op.QUAD);
        }
        boolean local = fields.function.referent(fields.reference) instanceof Symbol symbol
                && symbol.global().isDsoLocal();
        return names.apply(fields.reference) + (local ? "" : "@PLT");
    }

    private String address(Shape index) {
        StringBuilder text = new StringBuilder();
        if (fields.segment != Memory.NO_SEGMENT) {
            text.append(fields.segment == Memory.FS ? "%fs:" : "%gs:");
        }
        boolean hasRegisters = fields.base != Fields.ABSENT || fields.index != Fields.ABSENT;
        if (fields.reference != Operand.NONE) {
            text.append(names.apply(fields.reference)).append(modifier());
            text.append(fields.displacement > 0 ? "+" : "");
        }
        if (fields.displacement != 0 || (fields.reference == Operand.NONE && !hasRegisters)) {
            text.append(fields.displacement);
        }
        if (fields.isRelativeToRip()) {
            text.append("(%rip)");
        } else if (hasRegisters) {
            text.append('(').append(fields.base == Fields.ABSENT ? "" : Registers.name(fields.base, Op.QUAD));
            if (fields.index != Fields.ABSENT) {
                text.append(',').append(index.nameOf(fields.index));
                text.append(fields.scaleLog2 == 0 ? "" : "," + (1 << fields.scaleLog2));
            }
            text.append(')');
        }
        return text.toString();
    }

    private String modifier() {
        return switch (Operand.modifier(fields.reference)) {
            case Memory.GOT -> "@GOTPCREL";
            case Memory.GOT_THREAD_OFFSET -> "@GOTTPOFF";
            case Memory.THREAD_OFFSET -> "@TPOFF";
            default -> "";
        };
    }
}
