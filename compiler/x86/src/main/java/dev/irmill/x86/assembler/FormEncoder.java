package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.ConstantOffsets;
import com.github.icedland.iced.x86.EncodingKind;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.enc.Encoder;
import com.github.icedland.iced.x86.info.OpCodeOperandKind;
import dev.irmill.codegen.assembly.Encoding;
import dev.irmill.codegen.assembly.Expression;
import dev.irmill.codegen.assembly.Fixup;
import dev.irmill.codegen.bytes.ByteSink;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Encodes operands in one form. iced-x86 makes the bytes from the opcode on, with zeros for what is not known yet; the
 * prefixes and the fixups are added here.
 */
final class FormEncoder {
    private static final int LONGEST_INSTRUCTION = 15;
    private static final int REX_MASK = 0xf0;
    private static final int REX_X = 2;
    private static final int REX_B = 1;
    private static final int REPEAT_MASK = 0xfe;
    private static final int REPEAT_PREFIXES = 0xf2;

    /** The linker can rewrite these, if they read an entry of the global offset table into a register. */
    private static final Set<Integer> RELAXABLE = Set.of(
            Mnemonic.MOV,
            Mnemonic.ADD,
            Mnemonic.ADC,
            Mnemonic.SUB,
            Mnemonic.SBB,
            Mnemonic.AND,
            Mnemonic.OR,
            Mnemonic.XOR,
            Mnemonic.CMP);

    private ByteSink raw = new ByteSink();
    private final Encoder encoder = new Encoder(Long.SIZE, value -> raw.u8(value));

    /** Whether an address is computed in 32 bits. */
    static boolean isNarrow(Arg.Mem address) {
        return Register.isGPR32(address.base()) || Register.isGPR32(address.index()) || address.base() == Register.EIP;
    }

    /** Null if the form cannot have these operands, which {@link Binding} gave. */
    @Nullable
    Encoding encode(Form form, List<Arg> operands, Request request) {
        Instruction instruction = new Instruction();
        instruction.setCode(form.code());
        for (int i = 0; i < operands.size(); i++) {
            setOperand(instruction, i, form.kinds().get(i), operands.get(i), request);
        }
        instruction.setOpMask(request.mask);
        instruction.setZeroingMasking(request.zeroing);
        instruction.setBroadcast(request.broadcast != 0);
        instruction.setRoundingControl(request.rounding);
        instruction.setSuppressAllExceptions(request.suppressesExceptions);
        encoder.setPreventVEX2(request.wishes.contains(Request.Wish.VEX3));
        raw = new ByteSink();
        if (encoder.tryEncode(instruction, 0) instanceof String) {
            return null;
        }
        byte[] bytes = withPrefixes(raw.toArray(), form, operands, request);
        if (bytes.length > LONGEST_INSTRUCTION) {
            return null;
        }
        return new Encoding(bytes, fixups(bytes, form, operands));
    }

    private static void setOperand(Instruction instruction, int at, Form.Kind kind, Arg operand, Request request) {
        if (operand instanceof Arg.Reg register) {
            instruction.setOpKind(at, OpKind.REGISTER);
            instruction.setOpRegister(at, register.number());
        } else if (operand instanceof Arg.Imm immediate) {
            Immediate field = Immediate.of(kind.number());
            boolean second = at > 0 && isImmediate(instruction.getOpKind(at - 1));
            instruction.setOpKind(at, second ? OpKind.IMMEDIATE8_2ND : field.kind());
            instruction.setImmediate(at, Immediate.extend(known(immediate.value()), field.size()));
        } else if (kind.sort() == Form.Sort.BRANCH) {
            instruction.setOpKind(at, OpKind.NEAR_BRANCH64);
        } else {
            setAddress(instruction, at, kind, (Arg.Mem) operand, request);
        }
    }

    private static boolean isImmediate(int kind) {
        return kind == OpKind.IMMEDIATE8 || kind == OpKind.IMMEDIATE16;
    }

    private static long known(Expression value) {
        return value instanceof Expression.Literal literal ? literal.value() : 0;
    }

    private static void setAddress(Instruction instruction, int at, Form.Kind kind, Arg.Mem address, Request request) {
        boolean narrow = isNarrow(address);
        int operandKind = switch (kind.number()) {
            case OpCodeOperandKind.SEG_RSI -> narrow ? OpKind.MEMORY_SEG_ESI : OpKind.MEMORY_SEG_RSI;
            case OpCodeOperandKind.SEG_RDI -> narrow ? OpKind.MEMORY_SEG_EDI : OpKind.MEMORY_SEG_RDI;
            case OpCodeOperandKind.ES_RDI -> narrow ? OpKind.MEMORY_ESEDI : OpKind.MEMORY_ESRDI;
            default -> OpKind.MEMORY;
        };
        instruction.setOpKind(at, operandKind);
        instruction.setMemoryBase(address.base());
        instruction.setMemoryIndex(kind.number() == OpCodeOperandKind.SEG_RBX_AL ? Register.AL : address.index());
        instruction.setMemoryIndexScale(address.scale());
        long displacement = Register.isIP(address.base()) ? 0 : known(address.displacement());
        instruction.setMemoryDisplacement64(
                kind.number() == OpCodeOperandKind.MEM_OFFS ? displacement : (int) displacement);
        boolean unknown = !(address.displacement() instanceof Expression.Literal) && !marksDescriptorCall(address);
        boolean baseless = address.base() == Register.NONE || Register.isIP(address.base());
        if (unknown || baseless || request.wishes.contains(Request.Wish.DISP32)) {
            instruction.setMemoryDisplSize(narrow ? Integer.BYTES : Long.BYTES);
        } else {
            // The encoder widens a displacement that one byte cannot hold.
            instruction.setMemoryDisplSize(displacement != 0 || request.wishes.contains(Request.Wish.DISP8) ? 1 : 0);
        }
    }

    /** The call of a TLS descriptor has a relocation, and no field for it. */
    private static boolean marksDescriptorCall(Arg.Mem address) {
        return address.displacement() instanceof Expression.Reference named
                && named.variant().equals("TLSCALL");
    }

    private static byte[] withPrefixes(byte[] bytes, Form form, List<Arg> operands, Request request) {
        ByteSink out = new ByteSink();
        int at = 0;
        if (form.info().getFwait()) {
            out.u8(bytes[at++]);
        }
        out.bytes(request.leading);
        boolean narrowOperands = form.isNarrow() && bytes[at] == Syntax.OPERAND_SIZE;
        at += narrowOperands ? 1 : 0;
        boolean narrowAddress = bytes[at] == Syntax.ADDRESS_SIZE;
        at += narrowAddress ? 1 : 0;
        int[] prefixes = {
            segmentPrefix(form, operands, false),
            Byte.toUnsignedInt(bytes[at]) == request.repeat ? 0 : request.repeat, // VIA's are written with their own.
            narrowAddress ? Syntax.ADDRESS_SIZE : 0,
            segmentPrefix(form, operands, true),
            narrowOperands ? Syntax.OPERAND_SIZE : 0,
            request.lock ? Syntax.LOCK : 0,
            request.noTrack ? Syntax.NO_TRACK : 0
        };
        Arrays.stream(prefixes).filter(prefix -> prefix != 0).forEach(out::u8);
        int rex = request.rex | missingRex(form, operands);
        if (rex != 0) {
            while (bytes[at] == Syntax.OPERAND_SIZE || (bytes[at] & REPEAT_MASK) == REPEAT_PREFIXES) {
                out.u8(bytes[at++]);
            }
            out.u8((bytes[at] & REX_MASK) == Syntax.REX ? rex | bytes[at++] : rex);
        }
        return out.bytes(Arrays.copyOfRange(bytes, at, bytes.length)).toArray();
    }

    /** iced-x86 1.21 leaves out the REX prefix that the address of a 3DNow! instruction may need. */
    private static int missingRex(Form form, List<Arg> operands) {
        if (form.info().getEncoding() != EncodingKind.D3NOW || !(operands.get(1) instanceof Arg.Mem address)) {
            return 0;
        }
        int bits = (isExtended(address.index()) ? REX_X : 0) | (isExtended(address.base()) ? REX_B : 0);
        return bits == 0 ? 0 : Syntax.REX | bits;
    }

    private static boolean isExtended(int register) {
        return Register.isGPR(register) && Register.getFullRegister(register) >= Register.R8;
    }

    /** The prefix for the segment of an explicit or of an implied memory operand; or 0. */
    private static int segmentPrefix(Form form, List<Arg> operands, boolean implied) {
        for (int i = 0; i < operands.size(); i++) {
            Form.Kind kind = form.kinds().get(i);
            if (operands.get(i) instanceof Arg.Mem address && implied == (kind.sort() == Form.Sort.IMPLIED_MEMORY)) {
                int usual =
                        kind.number() == OpCodeOperandKind.ES_RDI ? Register.ES : implied ? Register.DS : Register.NONE;
                if (address.segment() != Register.NONE && address.segment() != usual) {
                    return Syntax.segmentPrefix(address.segment());
                }
            }
        }
        return 0;
    }

    /** Also completes the relative fields, which the encoder took for addresses. */
    private List<Fixup> fixups(byte[] bytes, Form form, List<Arg> operands) {
        ConstantOffsets offsets = encoder.getConstantOffsets();
        int shift = bytes.length - raw.size();
        List<Fixup> fixups = new ArrayList<>(0);
        int immediateAt = offsets.immediateOffset + shift;
        for (int i = 0; i < operands.size(); i++) {
            Form.Kind kind = form.kinds().get(i);
            if (operands.get(i) instanceof Arg.Imm immediate) {
                Immediate field = Immediate.of(kind.number());
                if (!(immediate.value() instanceof Expression.Literal)) {
                    FieldKind.Role role = field.width() > field.size() ? FieldKind.Role.SIGNED : FieldKind.Role.DATA;
                    fixups.add(new Fixup(immediateAt, new FieldKind(field.size(), role), immediate.value()));
                }
                immediateAt += field.size();
            } else if (operands.get(i) instanceof Arg.Mem target && kind.sort() == Form.Sort.BRANCH) {
                int size = kind.number() == OpCodeOperandKind.BR64_1 ? 1 : Integer.BYTES;
                boolean named = target.displacement() instanceof Expression.Reference;
                FieldKind field = new FieldKind(size, named ? FieldKind.Role.BRANCH : FieldKind.Role.RELATIVE);
                Arrays.fill(bytes, bytes.length - size, bytes.length, (byte) 0);
                fixups.add(new Fixup(
                        bytes.length - size, field, target.displacement().plus(-size)));
            } else if (operands.get(i) instanceof Arg.Mem address) {
                addDisplacement(bytes, offsets.displacementOffset + shift, address, form, fixups);
            }
        }
        return fixups;
    }

    private static void addDisplacement(byte[] bytes, int at, Arg.Mem address, Form form, List<Fixup> fixups) {
        Expression value = address.displacement();
        if (Register.isIP(address.base())) {
            ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(at, (int) known(value));
        }
        if (value instanceof Expression.Literal) {
            return;
        }
        if (marksDescriptorCall(address)) {
            fixups.add(new Fixup(0, new FieldKind(0, FieldKind.Role.DATA), value));
        } else if (Register.isIP(address.base())) {
            FieldKind.Role role = FieldKind.Role.RELATIVE;
            if (value instanceof Expression.Reference && isRelaxable(form)) {
                // A REX prefix stands before the opcode and the ModRM byte.
                boolean rex = at >= 3 && (bytes[at - 3] & REX_MASK) == Syntax.REX;
                role = rex ? FieldKind.Role.RELAXABLE_WITH_REX : FieldKind.Role.RELAXABLE;
            }
            fixups.add(new Fixup(at, new FieldKind(Integer.BYTES, role), value.plus(at - bytes.length)));
        } else if (form.has(OpCodeOperandKind.MEM_OFFS)) {
            fixups.add(new Fixup(at, new FieldKind(Long.BYTES, FieldKind.Role.DATA), value));
        } else {
            FieldKind.Role role = isNarrow(address) ? FieldKind.Role.DATA : FieldKind.Role.SIGNED;
            fixups.add(new Fixup(at, new FieldKind(Integer.BYTES, role), value));
        }
    }

    private static boolean isRelaxable(Form form) {
        if (form.transfers() || form.code() == Code.TEST_RM32_R32 || form.code() == Code.TEST_RM64_R64) {
            return true;
        }
        return RELAXABLE.contains(form.info().getMnemonic())
                && (form.has(OpCodeOperandKind.R32_REG) || form.has(OpCodeOperandKind.R64_REG))
                && form.kinds().get(0).sort() == Form.Sort.REGISTER;
    }
}
