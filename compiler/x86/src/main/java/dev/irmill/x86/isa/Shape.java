package dev.irmill.x86.isa;

/** What kind of operand an instruction takes, and of which width. The first four stand in the order of {@link Op}'s sizes. */
public enum Shape {
    R8(1),
    R16(2),
    R32(4),
    R64(8),
    XMM(16),
    YMM(32),
    ZMM(64),
    K(8),
    IMMEDIATE(1),
    MEMORY(0);

    private static final Shape[] ALL = values();

    private final int bytes;

    Shape(int bytes) {
        this.bytes = bytes;
    }

    /** A general register at one of {@link Op}'s sizes. */
    public static Shape general(int size) {
        return ALL[size];
    }

    /** The narrowest vector register with so many bytes. */
    public static Shape vector(int bytes) {
        if (bytes <= XMM.bytes) {
            return XMM;
        }
        return bytes <= YMM.bytes ? YMM : ZMM;
    }

    public int bytes() {
        return bytes;
    }

    public boolean isGeneral() {
        return compareTo(R64) <= 0;
    }

    public boolean isVector() {
        return this == XMM || this == YMM || this == ZMM;
    }

    /** Whether a physical register is of this kind. */
    public boolean admits(int register) {
        if (isGeneral()) {
            return register < Registers.XMM0;
        }
        return this == K ? Registers.isMask(register) : isVector() && Registers.isSse(register);
    }

    /** A register's name in assembly text, at this width. */
    public String nameOf(int register) {
        if (isGeneral()) {
            return Registers.name(register, ordinal());
        }
        if (this == K) {
            return "%k" + (register - Registers.K0);
        }
        return (this == XMM ? "%xmm" : this == YMM ? "%ymm" : "%zmm") + (register - Registers.XMM0);
    }
}
