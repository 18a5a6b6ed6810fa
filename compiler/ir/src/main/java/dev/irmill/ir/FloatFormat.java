package dev.irmill.ir;

/** The floating-point formats of the IR. */
public enum FloatFormat {
    HALF("half", "f16", 16, 5, 11),
    BFLOAT("bfloat", "bf16", 16, 8, 8),
    FLOAT("float", "f32", 32, 8, 24),
    DOUBLE("double", "f64", 64, 11, 53),
    X86_FP80("x86_fp80", "f80", 80, 15, 64),
    FP128("fp128", "f128", 128, 15, 113),
    /** A pair of doubles, not an IEEE 754 format: it is read and printed, never evaluated. */
    PPC_FP128("ppc_fp128", "ppcf128", 128, 11, 106);

    private final String keyword;
    private final String mangled;
    private final int bits;
    private final int exponentBits;
    private final int precision;

    FloatFormat(String keyword, String mangled, int bits, int exponentBits, int precision) {
        this.keyword = keyword;
        this.mangled = mangled;
        this.bits = bits;
        this.exponentBits = exponentBits;
        this.precision = precision;
    }

    public String keyword() {
        return keyword;
    }

    /** The format's spelling in the name of an overloaded intrinsic. */
    public String mangled() {
        return mangled;
    }

    public int bits() {
        return bits;
    }

    public int exponentBits() {
        return exponentBits;
    }

    /** Bits of significand, the leading one included. */
    public int precision() {
        return precision;
    }
}
