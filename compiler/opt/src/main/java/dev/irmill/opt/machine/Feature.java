package dev.irmill.opt.machine;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an instruction needs of the processor, or of the function's leave to use it. A row gives the names in {@code
 * target-features}, and the features that come with it.
 */
public enum Feature {
    /** Nothing that a function can lack. */
    BASE(""),
    X87("x87"),
    SSE2("sse2"),

    // What ordinary code is compiled to.
    SSE3("sse3", SSE2),
    SSSE3("ssse3", SSE3),
    SSE4_1("sse4.1", SSSE3),
    SSE4_2("sse4.2", SSE4_1),
    AVX("avx", SSE4_2),
    AVX2("avx2", AVX),
    FMA("fma", AVX),
    F16C("f16c", AVX),
    AVX512F("avx512f", AVX2, FMA, F16C),
    AVX512BW("avx512bw", AVX512F),
    AVX512CD("avx512cd", AVX512F),
    AVX512DQ("avx512dq", AVX512F),
    AVX512VL("avx512vl", AVX512F),
    AVX512VBMI("avx512vbmi", AVX512BW),
    AVX512VBMI2("avx512vbmi2", AVX512BW),
    AVX512BITALG("avx512bitalg", AVX512BW),
    AVX512VPOPCNTDQ("avx512vpopcntdq", AVX512F),
    POPCNT("popcnt"),
    LZCNT("lzcnt"),
    BMI("bmi"),
    BMI2("bmi2"),
    MOVBE("movbe"),
    CX16("cx16"),

    // What only an intrinsic asks for.
    ADX("adx"),
    CRC32("crc32"),
    AES("aes", SSE2),
    PCLMUL("pclmul", SSE2),
    SHA("sha", SSE2),
    GFNI("gfni", SSE2),
    VAES("vaes", AES, AVX2),
    VPCLMULQDQ("vpclmulqdq", PCLMUL, AVX),
    AVX512VNNI("avx512vnni", AVX512F),
    AVX512IFMA("avx512ifma", AVX512F),
    AVXVNNI("avxvnni", AVX2),
    AVXIFMA("avxifma", AVX2),
    AVXVNNIINT8("avxvnniint8", AVX2),
    AVXVNNIINT16("avxvnniint16", AVX2),
    RDRND("rdrnd"),
    RDSEED("rdseed"),
    RDPID("rdpid"),
    FSGSBASE("fsgsbase"),
    CLFLUSHOPT("clflushopt"),
    CLWB("clwb"),
    CLDEMOTE("cldemote"),
    SERIALIZE("serialize"),
    PKU("pku"),
    XSAVE("xsave"),
    XSAVEC("xsavec", XSAVE),
    XSAVEOPT("xsaveopt", XSAVE),
    XSAVES("xsaves", XSAVE),

    // What counts only for the features that come with it.
    SSE4A("sse4a", SSE3),
    FMA4("fma4 xop", AVX, SSE4A),
    BEYOND_AVX("sm3", AVX),
    BEYOND_AVX2("avxneconvert sha512 sm4", AVX2),
    BEYOND_AVX512F("avx512vp2intersect avx512er avx512pf", AVX512F),
    BEYOND_AVX512BW("avx512bf16 avx512fp16", AVX512BW),
    AVX10(
            "avx10.1 avx10.1-256 avx10.1-512 avx10.2 avx10.2-256 avx10.2-512",
            AVX512CD,
            AVX512DQ,
            AVX512VL,
            AVX512VBMI,
            AVX512VBMI2,
            AVX512BITALG,
            AVX512VPOPCNTDQ,
            AVX512VNNI,
            AVX512IFMA,
            BEYOND_AVX512BW);

    private static final Map<String, Feature> BY_NAME = new HashMap<>();

    static {
        for (Feature feature : values()) {
            for (String name : feature.names.split(" ", -1)) {
                BY_NAME.put(name, feature);
            }
        }
        BY_NAME.remove("");
    }

    private final String names;

    /** This feature and all that come with it, with a bit for each ordinal. */
    private final long closure;

    Feature(String names, Feature... implied) {
        this.names = names;
        long all = bit();
        for (Feature feature : implied) {
            all |= feature.closure;
        }
        closure = all;
    }

    public static @Nullable Feature named(String name) {
        return BY_NAME.get(name);
    }

    /** All the names, as a table of demands lists them. */
    public static String allNames() {
        return String.join(", ", BY_NAME.keySet());
    }

    /** The members of a set. */
    public static Set<Feature> in(long set) {
        Set<Feature> members = EnumSet.allOf(Feature.class);
        members.removeIf(feature -> (set & feature.bit()) == 0);
        return members;
    }

    /** A set of features is a long, with this bit for each. */
    public long bit() {
        assert ordinal() < Long.SIZE;
        return 1L << ordinal();
    }

    /** A set with this feature, and with those that come with it. */
    public long addedTo(long set) {
        return set | closure;
    }

    /** A set without this feature, and without those that need it. */
    public long removedFrom(long set) {
        long left = set;
        for (Feature feature : values()) {
            left &= (feature.closure & bit()) == 0 ? -1 : ~feature.bit();
        }
        return left;
    }

    /** The name in {@code target-features}. */
    public String keyword() {
        return names.split(" ", -1)[0];
    }
}
