package dev.irmill.x86.emit;

import dev.irmill.codegen.mir.Operand;
import dev.irmill.x86.isa.Encoding;
import dev.irmill.x86.isa.Form;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Trait;
import java.util.Arrays;
import java.util.Objects;

/** Appends the bytes of one instruction after another, branches to blocks aside. */
final class InstructionEncoder {
    static final int NO_FIELD = -1;

    private static final int LONGEST = 16;
    private static final int OPERAND_SIZE_PREFIX = 0x66;
    private static final int LOCK_PREFIX = 0xf0;
    private static final int NO_TRACK_PREFIX = 0x3e;
    private static final int FS_PREFIX = 0x64;
    private static final int GS_PREFIX = 0x65;
    private static final int REX = 0x40;
    private static final int REX_W = 0x48;
    private static final int REX_R = 0x44;
    private static final int REX_X = 0x42;
    private static final int REX_B = 0x41;
    private static final int EXTENDED = 8;

    private static final int MOD_DISP8 = 0x40;
    private static final int MOD_DISP32 = 0x80;
    private static final int MOD_REGISTER = 0xc0;

    /** In the rm field: a SIB byte follows. In the index field: there is no index. */
    private static final int ESCAPE = 4;

    /** With no displacement's mode: in the rm field, relative to rip; in the base field, no base. */
    private static final int NO_BASE = 5;

    private static final int[] MAP_ESCAPES = {0, 0x0f, 0x0f38, 0x0f3a};
    private static final int ARITHMETIC_IMM32 = 0x81;
    private static final int ARITHMETIC_IMM8 = 0x83;
    private static final int SHIFT_BY_ONE = 0xd1;
    private static final int SHIFT_BY_CL = 0xd3;
    private static final int IMUL_IMM8 = 0x6b;
    private static final int CALL_RELATIVE = 0xe8;
    private static final int JMP_RELATIVE = 0xe9;

    /** {@code data16 leaq x@TLSGD(%rip), %rdi} and {@code data16 data16 rex64 call}, which the linker may replace. */
    private static final int TLS_LEA = 0x66488d3d;

    private static final int TLS_CALL = 0x666648e8;
    private static final int TLS_CALL_THROUGH_TABLE = 0x6648ff15;

    private final Fields fields;
    private byte[] bytes;
    private int length;
    private int referenceField;

    InstructionEncoder(Fields fields, int instructions) {
        this.fields = fields;
        bytes = new byte[instructions * 5 + LONGEST];
    }

    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }

    /** Appends the instruction that the fields hold. Returns where its reference goes, or {@link #NO_FIELD}. */
    int encode() {
        if (length + LONGEST > bytes.length) {
            bytes = Arrays.copyOf(bytes, bytes.length * 2);
        }
        referenceField = NO_FIELD;
        Op op = fields.op;
        switch (op.form()) {
            case PLAIN -> opcode(op.bytes());
            case LISTED -> listed(Objects.requireNonNull(fields.row).bits());
            case ARITHMETIC -> arithmetic();
            case TO_REGISTER, FROM_REGISTER, SINGLE -> ordinary();
            case IN_PLACE, DOUBLE_SHIFT -> shift();
            case REGISTER_IN_OPCODE -> registerInOpcode(fields.size == Op.QUAD && !op.has(Trait.NATIVE));
            case LOAD_IMMEDIATE -> loadImmediate();
            case TRANSFER -> transfer();
            case THREAD_LOCAL -> {
                opcode(TLS_LEA);
                referenceField();
                opcode(fields.resolvesThroughTable() ? TLS_CALL_THROUGH_TABLE : TLS_CALL);
                number(0, Integer.BYTES);
            }
            default -> {}
        }
        return referenceField;
    }

    private void listed(Encoding.Bits bits) {
        int field = bits.digit() != Op.NO_DIGIT ? bits.digit() : fields.register;
        boolean hasModRm = fields.inMemory || fields.rmRegister != Fields.ABSENT;
        if (hasModRm) {
            withModRm(MAP_ESCAPES[bits.map()] << Byte.SIZE | bits.opcode(), field);
        } else if (fields.scheme == Encoding.Scheme.LEGACY) {
            if (bits.prefix() != 0) {
                put(bits.prefix());
            }
            if (bits.map() != 0) {
                opcode(MAP_ESCAPES[bits.map()]);
            }
            opcode(bits.opcode());
        } else {
            opcode(VectorPrefix.vex(fields, 0));
            put(bits.opcode());
        }
        if (fields.hasImmediate) {
            number(fields.immediate, 1);
        }
    }

    private void arithmetic() {
        int digit = fields.op.digit();
        if (!fields.hasImmediate) {
            withModRm(sized(digit << 3 | (fields.registerIsDestination ? 3 : 1)), fields.register);
        } else if (fields.size != Op.BYTE && isByte(fields.immediate)) {
            withModRm(ARITHMETIC_IMM8, digit);
            number(fields.immediate, 1);
        } else {
            withModRm(sized(ARITHMETIC_IMM32), digit);
            number(fields.immediate, immediateBytes());
        }
    }

    private void ordinary() {
        Op op = fields.op;
        int field = op.digit() != Op.NO_DIGIT ? op.digit() : fields.register;
        boolean shortMultiply = op == Op.IMUL_IMMEDIATE && isByte(fields.immediate);
        int condition = op.has(Trait.CONDITIONAL) ? Op.condition(fields.opcode).encoding() : 0;
        withModRm(shortMultiply ? IMUL_IMM8 : sized(op.bytes()) + condition, field);
        if (fields.hasImmediate) {
            boolean full = op.has(Trait.BYTE_FORM) || (op == Op.IMUL_IMMEDIATE && !shortMultiply);
            number(fields.immediate, full ? immediateBytes() : 1);
        }
    }

    private void shift() {
        Op op = fields.op;
        if (op.form() == Form.DOUBLE_SHIFT) {
            withModRm(op.bytes() + (fields.countInRegister ? 1 : 0), fields.register);
        } else if (fields.countInRegister) {
            withModRm(sized(SHIFT_BY_CL), op.digit());
        } else if (fields.hasImmediate && fields.immediate == 1 && op.has(Trait.BYTE_FORM)) {
            withModRm(sized(SHIFT_BY_ONE), op.digit());
            return;
        } else {
            withModRm(sized(op.bytes()), op.digit());
        }
        if (fields.hasImmediate) {
            number(fields.immediate, 1);
        }
    }

    private void registerInOpcode(boolean wide) {
        int rex = (wide ? REX_W : 0) | ((fields.register & EXTENDED) != 0 ? REX_B : 0);
        if (rex != 0) {
            put(rex);
        }
        opcode(fields.op.bytes() + (fields.register & 7));
    }

    private void loadImmediate() {
        boolean wide = fields.size == Op.QUAD;
        if (wide && fields.immediate == (int) fields.immediate) {
            put(REX_W | ((fields.register & EXTENDED) != 0 ? REX_B : 0));
            put(Op.STORE_IMMEDIATE.bytes());
            put(MOD_REGISTER | (fields.register & 7));
            number(fields.immediate, Integer.BYTES);
        } else {
            registerInOpcode(wide);
            number(fields.immediate, wide ? Long.BYTES : Integer.BYTES);
        }
    }

    private void transfer() {
        if ((fields.opcode & Op.NO_TRACK) != 0) {
            put(NO_TRACK_PREFIX);
        }
        if (fields.inMemory || fields.rmRegister != Fields.ABSENT) {
            withModRm(fields.op.bytes(), fields.op.digit());
        } else {
            put(fields.op == Op.CALL ? CALL_RELATIVE : JMP_RELATIVE);
            referenceField();
        }
    }

    private int sized(int opcode) {
        return fields.size == Op.BYTE && fields.op.has(Trait.BYTE_FORM) ? opcode - 1 : opcode;
    }

    private int immediateBytes() {
        return Math.min(1 << fields.size, Integer.BYTES);
    }

    /** The prefixes, the opcode, and the ModRM byte with all that belongs to it. */
    private void withModRm(int opcode, int field) {
        if (fields.inMemory && fields.segment != Memory.NO_SEGMENT) {
            put(fields.segment == Memory.FS ? FS_PREFIX : GS_PREFIX);
        }
        int rex = rex(field);
        if (fields.scheme == Encoding.Scheme.LEGACY) {
            legacyPrefixes(rex);
            opcode(opcode);
        } else {
            boolean vex = fields.scheme == Encoding.Scheme.VEX;
            opcode(vex ? VectorPrefix.vex(fields, rex) : VectorPrefix.evex(fields, rex));
            put(opcode);
        }
        if (fields.inMemory) {
            address((field & 7) << 3);
        } else {
            put(MOD_REGISTER | (field & 7) << 3 | (fields.rmRegister & 7));
        }
    }

    private void legacyPrefixes(int rex) {
        if (fields.size == Op.WORD) {
            put(OPERAND_SIZE_PREFIX);
        }
        if (fields.isLocked()) {
            put(LOCK_PREFIX);
        }
        if (fields.prefix != 0) {
            put(fields.prefix);
        }
        if (rex != 0) {
            put(rex);
        }
    }

    private int rex(int field) {
        int rex = (fields.size == Op.QUAD ? REX_W : 0) | (isExtended(field) ? REX_R : 0);
        if (fields.inMemory) {
            rex |= (isExtended(fields.base) ? REX_B : 0) | (isExtended(fields.index) ? REX_X : 0);
        } else if (isExtended(fields.rmRegister)) {
            rex |= REX_B;
        } else if (fields.rmRegister >= Registers.RSP && fields.rmIsByte()) {
            rex |= REX; // without it, the numbers 4 to 7 name ah to bh
        }
        return rex | (fields.size == Op.BYTE && fields.register >= Registers.RSP ? REX : 0);
    }

    private static boolean isExtended(int register) {
        return register != Fields.ABSENT && (register & EXTENDED) != 0;
    }

    private void address(int field) {
        if (fields.isRelativeToRip()) {
            put(field | NO_BASE);
            referenceField();
            return;
        }
        int sib = fields.index == Fields.ABSENT ? ESCAPE << 3 : fields.scaleLog2 << 6 | (fields.index & 7) << 3;
        int base = fields.base & 7;
        int mode = displacementMode();
        if (fields.base == Fields.ABSENT) {
            put(field | ESCAPE);
            put(sib | NO_BASE);
        } else if (fields.index != Fields.ABSENT || base == ESCAPE) {
            put(mode | field | ESCAPE);
            put(sib | base);
        } else {
            put(mode | field | base);
        }
        if (fields.reference != Operand.NONE) {
            referenceField();
        } else if (mode == MOD_DISP8) {
            number(fields.displacement / fields.displacementUnit, 1);
        } else if (mode != 0) {
            number(fields.displacement, Integer.BYTES);
        }
    }

    private int displacementMode() {
        int unit = fields.displacementUnit;
        boolean near = (fields.displacement & (unit - 1)) == 0 && isByte(fields.displacement / unit);
        if (fields.base == Fields.ABSENT || fields.reference != Operand.NONE || !near) {
            return MOD_DISP32;
        }
        return fields.displacement == 0 && (fields.base & 7) != NO_BASE ? 0 : MOD_DISP8;
    }

    private void referenceField() {
        referenceField = length;
        number(0, Integer.BYTES);
    }

    private static boolean isByte(long value) {
        return value == (byte) value;
    }

    private void opcode(int opcode) {
        for (int shift = (Integer.SIZE - 1 - Integer.numberOfLeadingZeros(opcode | 1)) & -8; shift >= 0; shift -= 8) {
            put(opcode >>> shift);
        }
    }

    private void number(long value, int count) {
        for (int i = 0; i < count; i++) {
            put((int) (value >> (i * Byte.SIZE)));
        }
    }

    private void put(int value) {
        bytes[length++] = (byte) value;
    }
}
