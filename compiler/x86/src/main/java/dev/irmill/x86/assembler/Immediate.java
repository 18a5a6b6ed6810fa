package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.info.OpCodeOperandKind;
import dev.irmill.codegen.assembly.Expression;

/**
 * An immediate field.
 *
 * @param kind an {@link OpKind}
 * @param size the field's bytes
 * @param width the bytes to which the processor extends its sign
 */
record Immediate(int kind, int size, int width) {
    private static final int SELECTOR_VALUES = 16;

    static Immediate of(int operandKind) {
        return switch (operandKind) {
            case OpCodeOperandKind.IMM8SEX16 -> new Immediate(OpKind.IMMEDIATE8TO16, 1, Short.BYTES);
            case OpCodeOperandKind.IMM8SEX32 -> new Immediate(OpKind.IMMEDIATE8TO32, 1, Integer.BYTES);
            case OpCodeOperandKind.IMM8SEX64 -> new Immediate(OpKind.IMMEDIATE8TO64, 1, Long.BYTES);
            case OpCodeOperandKind.IMM16 -> new Immediate(OpKind.IMMEDIATE16, Short.BYTES, Short.BYTES);
            case OpCodeOperandKind.IMM32 -> new Immediate(OpKind.IMMEDIATE32, Integer.BYTES, Integer.BYTES);
            case OpCodeOperandKind.IMM32SEX64 -> new Immediate(OpKind.IMMEDIATE32TO64, Integer.BYTES, Long.BYTES);
            case OpCodeOperandKind.IMM64 -> new Immediate(OpKind.IMMEDIATE64, Long.BYTES, Long.BYTES);
            default -> new Immediate(OpKind.IMMEDIATE8, 1, 1);
        };
    }

    /** Whether an operand of this kind can be the value. One that is not known yet needs the widest field. */
    static boolean fits(int operandKind, Expression value) {
        Long known = value instanceof Expression.Literal literal ? literal.value() : null;
        if (operandKind == OpCodeOperandKind.IMM8_CONST_1) {
            return known != null && known == 1;
        }
        if (operandKind == OpCodeOperandKind.IMM4_M2Z) {
            return known != null && known >= 0 && known < SELECTOR_VALUES;
        }
        Immediate field = of(operandKind);
        return known == null ? field.size > 1 || field.width == 1 : field.holds(known);
    }

    /** The bits above the width may be all set or all clear, as after a {@code ~}. */
    private boolean holds(long value) {
        long above = width == Long.BYTES ? 0 : value >> (Byte.SIZE * width);
        return (above == 0 || above == -1) && extend(value, size) == extend(value, width);
    }

    static long extend(long value, int bytes) {
        int unused = Long.SIZE - Byte.SIZE * bytes;
        return value << unused >> unused;
    }
}
