package dev.irmill.pipeline.elf;

/**
 * Tells what a 32-bit field of x86 code is from the bytes before it. That is no decoding, and the end of the instruction
 * before can mislead it. But the same bytes mislead it in the same way in both objects of a comparison.
 */
final class X86Fields {
    /** How many bytes before a field {@link #immediateAfter} looks at. */
    static final int CONTEXT = 4;

    private static final int CALL = 0xE8;
    private static final int JUMP = 0xE9;
    private static final int SHORT_JUMP = 0xEB;
    private static final int LEA = 0x8D;
    private static final int JUMP_IF = 0x80;
    private static final int CONDITION_BITS = 0x0F;
    private static final int ESCAPE = 0x0F;
    private static final int ESCAPE_WITH_IMMEDIATE = 0x3A;
    private static final int OPERAND_SIZE = 0x66;
    private static final int REX = 0x40;
    private static final int REX_BITS = 0x07;
    private static final int REGISTER_BITS = 0x38;
    private static final int RIP_RELATIVE = 0x05;

    private X86Fields() {}

    /** Whether the field is the target of a call or a jump, or the address that a {@code lea} takes. */
    static boolean isDistance(byte[] code, int field) {
        int last = at(code, field - 1);
        int before = at(code, field - 2);
        return last == CALL
                || last == JUMP
                || (before == ESCAPE && (last & ~CONDITION_BITS) == JUMP_IF)
                || (before == LEA && isRipRelative(last));
    }

    /** Whether the byte is the target of a jump, as that of a tail call to a near function is. */
    static boolean isShortJump(byte[] code, int field) {
        return at(code, field - 1) == SHORT_JUMP;
    }

    /** The bytes of the immediate that follows the field. A relative address counts from the end of that. */
    static int immediateAfter(byte[] code, int field) {
        int modRm = at(code, field - 1);
        int opcode = at(code, field - 2);
        int before = at(code, field - 3);
        if (!isRipRelative(modRm)) {
            return 0;
        }
        if (before == ESCAPE_WITH_IMMEDIATE && at(code, field - 4) == ESCAPE) {
            return 1;
        }
        if (before == ESCAPE) {
            return switch (opcode) {
                case 0x70, 0xBA, 0xC2, 0xC4, 0xC6 -> 1; // pshufd, bt, cmpps, pinsrw, shufps
                default -> 0;
            };
        }
        boolean isWord = ((before & ~REX_BITS) == REX ? at(code, field - 4) : before) == OPERAND_SIZE;
        int full = isWord ? Short.BYTES : Integer.BYTES;
        boolean isTest = (modRm & REGISTER_BITS) == 0;
        return switch (opcode) {
            case 0x69, 0x81, 0xC7 -> full; // imul, arithmetic, mov
            case 0x6B, 0x80, 0x83, 0xC0, 0xC1, 0xC6 -> 1; // the same with a byte, and shifts
            case 0xF7 -> isTest ? full : 0;
            case 0xF6 -> isTest ? 1 : 0;
            default -> 0;
        };
    }

    private static boolean isRipRelative(int modRm) {
        return (modRm & ~REGISTER_BITS) == RIP_RELATIVE;
    }

    private static int at(byte[] code, int index) {
        return index < 0 ? 0 : Byte.toUnsignedInt(code[index]);
    }
}
