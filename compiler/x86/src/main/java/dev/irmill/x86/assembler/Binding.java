package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.info.OpCodeOperandKind;
import dev.irmill.codegen.assembly.Expression;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides which operand of a form each written one is, and supplies those that may be left out. */
final class Binding {
    private static final int VEX_REGISTERS = 16;

    private Binding() {}

    /**
     * One operand for each of the form's; null if they are of other sorts or sizes. Whether a register other than a
     * vector is of the right class is left to the encoder.
     */
    static @Nullable List<Arg> of(Reading reading, Form form, Request request) {
        List<Arg> written = reading.operands();
        List<Form.Kind> kinds = form.kinds();
        List<Arg> bound = new ArrayList<>(kinds.size());
        int next = 0;
        for (int i = 0; i < kinds.size(); i++) {
            Arg implied = written.size() - next < kinds.size() - i ? implied(form, kinds.get(i), written) : null;
            boolean spare = implied == null || written.size() - next > requiredAfter(form, i, written);
            if (next < written.size() && spare && suits(written.get(next), kinds.get(i), form, reading)) {
                bound.add(written.get(next++));
            } else if (implied != null) {
                bound.add(implied);
            } else {
                return null;
            }
        }
        boolean fits = next == written.size() && hasSizes(reading, form, bound, request);
        return fits && allows(form, bound, request) ? bound : null;
    }

    private static long requiredAfter(Form form, int index, List<Arg> written) {
        return form.kinds().stream()
                .skip(index + 1L)
                .filter(kind -> implied(form, kind, written) == null)
                .count();
    }

    /** What an operand is if it is left out; null if it must be written. */
    private static @Nullable Arg implied(Form form, Form.Kind kind, List<Arg> written) {
        int mnemonic = form.info().getMnemonic();
        boolean port = Code.isStringInstruction(form.code()) || mnemonic == Mnemonic.IN || mnemonic == Mnemonic.OUT;
        boolean status = mnemonic == Mnemonic.FNSTSW || mnemonic == Mnemonic.FSTSW;
        return switch (kind.number()) {
            case OpCodeOperandKind.SEG_RSI -> at(Register.RSI);
            case OpCodeOperandKind.ES_RDI, OpCodeOperandKind.SEG_RDI -> at(Register.RDI);
            case OpCodeOperandKind.SEG_RBX_AL -> at(Register.RBX);
            case OpCodeOperandKind.IMM8_CONST_1 -> Arg.Imm.of(1);
            case OpCodeOperandKind.ST0 -> new Arg.Reg(Register.ST0);
            case OpCodeOperandKind.STI_OPCODE -> written.isEmpty() ? new Arg.Reg(Register.ST1) : null;
            case OpCodeOperandKind.CL -> form.kinds().size() == 3 ? new Arg.Reg(Register.CL) : null;
            case OpCodeOperandKind.DX -> Code.isStringInstruction(form.code()) ? new Arg.Reg(Register.DX) : null;
            case OpCodeOperandKind.AL -> port ? new Arg.Reg(Register.AL) : null;
            case OpCodeOperandKind.AX -> port || status ? new Arg.Reg(Register.AX) : null;
            case OpCodeOperandKind.EAX -> port ? new Arg.Reg(Register.EAX) : null;
            case OpCodeOperandKind.RAX -> port ? new Arg.Reg(Register.RAX) : null;
            default -> null;
        };
    }

    private static Arg at(int register) {
        return new Arg.Mem(Register.NONE, register, Register.NONE, 1, Expression.Literal.ZERO, 0, false);
    }

    private static boolean suits(Arg operand, Form.Kind kind, Form form, Reading reading) {
        if (operand instanceof Arg.Reg register) {
            return (kind.sort() == Form.Sort.REGISTER || kind.sort() == Form.Sort.REGISTER_OR_MEMORY)
                    && (kind.vectorSize() == 0 || isVector(register.number(), kind.vectorSize(), form));
        }
        if (operand instanceof Arg.Imm immediate) {
            return kind.sort() == Form.Sort.IMMEDIATE
                    && Immediate.fits(kind.number(), immediate.value())
                    && (!reading.absolute() || kind.number() == OpCodeOperandKind.IMM64);
        }
        Arg.Mem address = (Arg.Mem) operand;
        boolean near = !(address.displacement() instanceof Expression.Literal known)
                || known.value() == (int) known.value()
                || (known.value() >>> Integer.SIZE == 0
                        && (FormEncoder.isNarrow(address) || form.code() == Code.LEA_R32_M));
        if (kind.number() == OpCodeOperandKind.MEM_OFFS) {
            return address.isAbsolute() && (reading.absolute() || !near);
        }
        return switch (kind.sort()) {
            case BRANCH -> address.bare();
            case IMPLIED_MEMORY -> isImplied(address, kind.number());
            case MEMORY, REGISTER_OR_MEMORY -> near && !reading.absolute() && !(address.bare() && form.transfers());
            default -> false;
        };
    }

    private static boolean isVector(int register, int size, Form form) {
        return Register.getSize(register) == size && (form.isEvex() || Register.getNumber(register) < VEX_REGISTERS);
    }

    private static boolean isImplied(Arg.Mem address, int kind) {
        if (kind == OpCodeOperandKind.ES_RDI
                && address.segment() != Register.NONE
                && address.segment() != Register.ES) {
            return false;
        }
        return switch (kind) {
            case OpCodeOperandKind.SEG_RSI -> address.isJust(Register.RSI) || address.isJust(Register.ESI);
            case OpCodeOperandKind.SEG_RBX_AL -> address.isJust(Register.RBX) || address.isJust(Register.EBX);
            default -> address.isJust(Register.RDI) || address.isJust(Register.EDI);
        };
    }

    private static boolean hasSizes(Reading reading, Form form, List<Arg> operands, Request request) {
        int memorySize = request.broadcast != 0 ? form.broadcastSize() : form.memorySize();
        for (int i = 0; i < operands.size(); i++) {
            if (operands.get(i) instanceof Arg.Mem address && address.size() != 0 && address.size() != memorySize) {
                if (!isOpaque(form, form.kinds().get(i))) {
                    return false;
                }
            }
        }
        if (reading.sourceSize() != 0 && reading.sourceSize() != form.memorySize()) {
            return false;
        }
        return reading.size() == 0 || hasSuffixSize(form, operands, reading.size());
    }

    /** Whether the size that is written for a memory operand does not matter. */
    private static boolean isOpaque(Form form, Form.Kind kind) {
        boolean gathers =
                kind.number() >= OpCodeOperandKind.MEM_VSIB32X && kind.number() <= OpCodeOperandKind.MEM_VSIB64Z;
        // LLVM calls the tokens of the shadow stack double words.
        boolean token = form.code() == Code.CLRSSBSY_M64 || form.code() == Code.RSTORSSP_M64;
        return gathers
                || token
                || isTableRegister(form)
                || (kind.number() == OpCodeOperandKind.MEM && form.memorySize() <= 1);
    }

    /** A suffix gives the size of the first general operand; where there is none, that of the operation or of memory. */
    private static boolean hasSuffixSize(Form form, List<Arg> operands, int size) {
        int mnemonic = form.info().getMnemonic();
        for (int i = mnemonic == Mnemonic.CRC32 ? 1 : 0; i < operands.size(); i++) {
            int own = form.kinds().get(i).generalSize();
            if (own != 0) {
                return own == size || (operands.get(i) instanceof Arg.Mem && form.memorySize() == size);
            }
        }
        if (form.info().getOperandSize() != 0) {
            return form.info().getOperandSize() == Byte.SIZE * size;
        }
        return isTableRegister(form) ? size == Long.BYTES : form.memorySize() == size;
    }

    private static boolean isTableRegister(Form form) {
        return List.of(Mnemonic.LGDT, Mnemonic.LIDT, Mnemonic.SGDT, Mnemonic.SIDT)
                .contains(form.info().getMnemonic());
    }

    /** Whether the form has the encoding and the AVX-512 features that the text asks for. */
    private static boolean allows(Form form, List<Arg> operands, Request request) {
        if ((request.needsEvex() && !form.isEvex()) || (request.wantsVex() && !form.isVex())) {
            return false;
        }
        if (request.rex != 0 && (form.isEvex() || form.isVex())) {
            return false;
        }
        if (form.code() == Code.XCHG_R32_EAX && operands.get(0).is(Register.EAX)) {
            return false; // That encoding is the no-operation, which leaves the upper half alone.
        }
        boolean memory = operands.stream().anyMatch(Arg.Mem.class::isInstance);
        if (request.broadcast == 0) {
            return !(memory && request.isRounded());
        }
        return memory
                && form.info().canBroadcast()
                && !request.isRounded()
                && (request.broadcast == Request.ANY_BROADCAST
                        || request.broadcast * form.broadcastSize() == form.memorySize());
    }
}
