package dev.irmill.x86.emit;

import dev.irmill.x86.isa.Listed;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;

/**
 * The VEX and EVEX prefixes, as numbers whose highest byte comes first. Most of their register bits are stored inverted.
 * The allocator gives out no vector register above the fifteenth, so EVEX's fifth bits are constant.
 */
final class VectorPrefix {
    private static final int TWO_BYTE_VEX = 0xc5;
    private static final int THREE_BYTE_VEX = 0xc4;
    private static final int EVEX = 0x62;

    /** In a REX prefix and, inverted and five bits higher, in these. */
    private static final int R = 4;

    private static final int RXB = 7;
    private static final int LOW_R_PRIME = 0x10;
    private static final int LOW_V_PRIME = 0x08;
    private static final int EVEX_MARK = 0x04;
    private static final int ZEROING = 0x80;
    private static final int ROUNDING = 0x10;

    private VectorPrefix() {}

    static int vex(Fields fields, int rex) {
        int tail = sourceAndPrefix(fields) | fields.length << 2;
        if (fields.map == 1 && fields.size != Op.QUAD && (rex & RXB & ~R) == 0) {
            return TWO_BYTE_VEX << 8 | (~rex & R) << 5 | tail;
        }
        return THREE_BYTE_VEX << 16 | ((~rex & RXB) << 5 | fields.map) << 8 | tail;
    }

    static int evex(Fields fields, int rex) {
        int first = (~rex & RXB) << 5 | LOW_R_PRIME | fields.map;
        int second = sourceAndPrefix(fields) | EVEX_MARK;
        int third = LOW_V_PRIME | (fields.zeroing ? ZEROING : 0);
        third |= fields.mask == Fields.ABSENT ? 0 : fields.mask - Registers.K0;
        if (fields.rounding == Listed.AS_USUAL) {
            third |= fields.length << 5;
        } else {
            third |= ROUNDING | (fields.rounding & 3) << 5;
        }
        return EVEX << 24 | first << 16 | second << 8 | third;
    }

    private static int sourceAndPrefix(Fields fields) {
        int source = fields.source == Fields.ABSENT ? 0 : fields.source;
        int prefix = switch (fields.prefix) {
            case 0x66 -> 1;
            case 0xf3 -> 2;
            case 0xf2 -> 3;
            default -> 0;
        };
        return (fields.size == Op.QUAD ? 0x80 : 0) | (~source & 0xf) << 3 | prefix;
    }
}
