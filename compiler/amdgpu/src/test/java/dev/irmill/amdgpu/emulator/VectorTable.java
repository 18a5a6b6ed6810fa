package dev.irmill.amdgpu.emulator;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What each vector instruction without a lane mask computes in one lane. */
final class VectorTable {
    /** A function of up to three operands' bits. */
    interface Lane {
        long apply(long a, long b, long c);
    }

    private interface Real {
        double apply(double a, double b, double c);
    }

    /** An instruction, with a letter for each source's type as in {@link Term#constant}. */
    record Entry(String types, Lane lane) {}

    private static final Pattern TYPE = Pattern.compile("_([fiub](16|24|32|64))");
    private static final Map<String, Entry> TABLE = new HashMap<>();

    static {
        integers();
        bits();
        conversions();
        for (char type : "hfd".toCharArray()) {
            floats(type);
        }
        transcendental("rcp", x -> 1 / x);
        transcendental("rcp_iflag", x -> 1 / x);
        transcendental("sqrt", Math::sqrt);
        transcendental("rsq", x -> 1 / Math.sqrt(x));
        transcendental("exp", x -> Math.pow(2, x));
        transcendental("log", x -> Math.log(x) / Math.log(2));
        transcendental("sin", x -> Math.sin(2 * Math.PI * x));
        transcendental("cos", x -> Math.cos(2 * Math.PI * x));
        for (String name : List.of("mad", "mac", "madmk", "madak")) {
            real(
                    name,
                    'f',
                    3,
                    (a, b, c) -> Floats.flush(
                            (float) (Floats.flush((float) (Floats.flush(a) * Floats.flush(b))) + Floats.flush(c))));
        }
        real("rcp", 'h', 1, (a, b, c) -> 1 / a);
        real("rsq", 'h', 1, (a, b, c) -> 1 / Math.sqrt(a));
        real("sqrt", 'h', 1, (a, b, c) -> Math.sqrt(a));
        define("trig_preop_f64", "di", (a, b, c) -> Floats.encode(Floats.twoOverPi(a, (int) b), 'd'));
        real("rcp", 'd', 1, (a, b, c) -> Floats.reciprocal(a));
        real("rsq", 'd', 1, (a, b, c) -> Floats.estimate(1 / Math.sqrt(a)));
    }

    private VectorTable() {}

    static Entry find(String mnemonic) {
        Entry entry = TABLE.get(mnemonic);
        Fault.unless(entry != null, "unknown instruction");
        return entry;
    }

    private static void define(String name, String types, Lane lane) {
        TABLE.put("v_" + name, new Entry(types, lane));
    }

    private static void integers() {
        define("add_nc_u32", "ii", (a, b, c) -> a + b);
        define("sub_nc_u32", "ii", (a, b, c) -> a - b);
        define("subrev_nc_u32", "ii", (a, b, c) -> b - a);
        define("add_nc_u16", "ss", (a, b, c) -> a + b);
        define("sub_nc_u16", "ss", (a, b, c) -> a - b);
        define("subrev_nc_u16", "ss", (a, b, c) -> b - a);
        define("mad_u16", "sss", (a, b, c) -> a * b + c);
        define("mad_legacy_u16", "sss", (a, b, c) -> a * b + c);
        define("mad_u32_u16", "ssi", (a, b, c) -> a * b + c);
        define("mad_i32_i16", "ssi", (a, b, c) -> (long) (short) a * (short) b + c);
        define("lshl_add_u64", "lil", (a, b, c) -> b > 4 ? c : (a << b) + c);
        define("mul_hi_u32_u24", "ii", (a, b, c) -> (field(a, 0, 24, false) * field(b, 0, 24, false)) >> 32);
        define("mul_hi_i32_i24", "ii", (a, b, c) -> (field(a, 0, 24, true) * field(b, 0, 24, true)) >> 32);
        define("add3_u32", "iii", (a, b, c) -> a + b + c);
        define("xad_u32", "iii", (a, b, c) -> (a ^ b) + c);
        define("lshl_add_u32", "iii", (a, b, c) -> ((int) a << b) + c);
        define("add_lshl_u32", "iii", (a, b, c) -> (int) (a + b) << c);
        define("mul_lo_u32", "ii", (a, b, c) -> a * b);
        define("mul_lo_u16", "ss", (a, b, c) -> a * b);
        define("mul_hi_u32", "ii", (a, b, c) -> (a * b) >>> 32);
        define("mul_hi_i32", "ii", (a, b, c) -> ((long) (int) a * (int) b) >> 32);
        define("mul_u32_u24", "ii", (a, b, c) -> field(a, 0, 24, false) * field(b, 0, 24, false));
        define("mul_i32_i24", "ii", (a, b, c) -> field(a, 0, 24, true) * field(b, 0, 24, true));
        define("mad_u32_u24", "iii", (a, b, c) -> field(a, 0, 24, false) * field(b, 0, 24, false) + c);
        define("mad_i32_i24", "iii", (a, b, c) -> field(a, 0, 24, true) * field(b, 0, 24, true) + c);
        define("mad_u64_u32", "iil", (a, b, c) -> a * b + c);
        define("mad_i64_i32", "iil", (a, b, c) -> (long) (int) a * (int) b + c);
        for (String type : List.of("u16", "i16", "u32", "i32")) {
            String three = String.valueOf(letter(type)).repeat(3);
            LongBinaryOperator least = (a, b) -> compare("lt", type, a, b) ? a : b;
            LongBinaryOperator most = (a, b) -> compare("lt", type, a, b) ? b : a;
            define("min_" + type, three.substring(1), (a, b, c) -> least.applyAsLong(a, b));
            define("max_" + type, three.substring(1), (a, b, c) -> most.applyAsLong(a, b));
            define("min3_" + type, three, (a, b, c) -> least.applyAsLong(least.applyAsLong(a, b), c));
            define("max3_" + type, three, (a, b, c) -> most.applyAsLong(most.applyAsLong(a, b), c));
            define("minmax_" + type, three, (a, b, c) -> most.applyAsLong(least.applyAsLong(a, b), c));
            define("maxmin_" + type, three, (a, b, c) -> least.applyAsLong(most.applyAsLong(a, b), c));
            define(
                    "med3_" + type,
                    three,
                    (a, b, c) ->
                            most.applyAsLong(least.applyAsLong(a, b), least.applyAsLong(most.applyAsLong(a, b), c)));
        }
    }

    private static void bits() {
        for (String size : List.of("16", "32")) {
            String type = size.equals("16") ? "s" : "i";
            define("mov_b" + size, type, (a, b, c) -> a);
            define("and_b" + size, type + type, (a, b, c) -> a & b);
            define("or_b" + size, type + type, (a, b, c) -> a | b);
            define("xor_b" + size, type + type, (a, b, c) -> a ^ b);
        }
        define("mov_b64", "l", (a, b, c) -> a);
        for (String move : List.of("read", "write", "mov")) {
            define("accvgpr_" + move + "_b32", "i", (a, b, c) -> a);
        }
        define("xnor_b32", "ii", (a, b, c) -> ~(a ^ b));
        define("lshrrev_b16", "ss", (a, b, c) -> b >>> (a & 15));
        define("ashrrev_i16", "ss", (a, b, c) -> (short) b >> (a & 15));
        define("pack_b32_f16", "hh", (a, b, c) -> a | b << 16);
        define("not_b32", "i", (a, b, c) -> ~a);
        define("or3_b32", "iii", (a, b, c) -> a | b | c);
        define("xor3_b32", "iii", (a, b, c) -> a ^ b ^ c);
        define("and_or_b32", "iii", (a, b, c) -> (a & b) | c);
        define("lshl_or_b32", "iii", (a, b, c) -> (int) a << b | c);
        define("bfi_b32", "iii", (a, b, c) -> (a & b) | (~a & c));
        define("bfe_u32", "iii", (a, b, c) -> field(a, b & 31, c & 31, false));
        define("bfe_i32", "iii", (a, b, c) -> field(a, b & 31, c & 31, true));
        define("alignbit_b32", "iii", (a, b, c) -> (a << 32 | b) >>> (c & 31));
        define("alignbyte_b32", "iii", (a, b, c) -> (a << 32 | b) >>> (8 * (c & 3)));
        define("perm_b32", "iii", (a, b, c) -> permute(a << 32 | b, c));
        define("lshlrev_b16", "ss", (a, b, c) -> b << (a & 15));
        define("lshlrev_b32", "ii", (a, b, c) -> (int) b << a);
        define("lshrrev_b32", "ii", (a, b, c) -> (int) b >>> a);
        define("ashrrev_i32", "ii", (a, b, c) -> (int) b >> a);
        define("lshlrev_b64", "il", (a, b, c) -> b << a);
        define("lshrrev_b64", "il", (a, b, c) -> b >>> a);
        define("ashrrev_i64", "il", (a, b, c) -> b >> a);
        define("bcnt_u32_b32", "ii", (a, b, c) -> Long.bitCount(a) + b);
        define("bfrev_b32", "i", (a, b, c) -> Integer.reverse((int) a));
        define("clz_i32_u32", "i", (a, b, c) -> leadingZeros((int) a));
        define("cls_i32", "i", (a, b, c) -> leadingZeros((int) a ^ (int) a >> 31));
        define("ctz_i32_b32", "i", (a, b, c) -> a == 0 ? -1 : Long.numberOfTrailingZeros(a));
    }

    private static void conversions() {
        for (char type : "fd".toCharArray()) {
            String name = suffix(type);
            String source = String.valueOf(type);
            define("cvt_" + name + "_i32", "i", (a, b, c) -> Floats.encode((int) a, type));
            define("cvt_" + name + "_u32", "i", (a, b, c) -> Floats.encode((double) a, type));
            define("cvt_i32_" + name, source, (a, b, c) -> (int) Floats.decode(a, type));
            define("cvt_u32_" + name, source, (a, b, c) -> saturate((long) Floats.decode(a, type)));
        }
        for (String pair : List.of("fd", "df", "fh", "hf")) {
            char to = pair.charAt(0);
            char from = pair.charAt(1);
            String name = "cvt_" + suffix(to) + "_" + suffix(from);
            define(name, pair.substring(1), (a, b, c) -> Floats.encode(Floats.decode(a, from), to));
        }
        for (int index : List.of(0, 1, 2, 3)) {
            define("cvt_f32_ubyte" + index, "i", (a, b, c) -> Floats.bits((float) (a >> (8 * index) & 255)));
        }
    }

    private static void floats(char type) {
        real("add", type, 2, (a, b, c) -> a + b);
        real("sub", type, 2, (a, b, c) -> a - b);
        real("subrev", type, 2, (a, b, c) -> b - a);
        real("mul", type, 2, (a, b, c) -> a * b);
        real("fma", type, 3, (a, b, c) -> Floats.fma(a, b, c, type));
        real("fmac", type, 3, (a, b, c) -> Floats.fma(a, b, c, type));
        real("fmaak", type, 3, (a, b, c) -> Floats.fma(a, b, c, type));
        real("fmamk", type, 3, (a, b, c) -> Floats.fma(a, b, c, type));
        real("floor", type, 1, (a, b, c) -> Math.floor(a));
        real("ceil", type, 1, (a, b, c) -> Math.ceil(a));
        real("trunc", type, 1, (a, b, c) -> a < 0 ? Math.ceil(a) : Math.floor(a));
        real("rndne", type, 1, (a, b, c) -> Math.rint(a));
        real("fract", type, 1, (a, b, c) -> a - Math.floor(a));
        real("med3", type, 3, (a, b, c) -> Math.max(Math.min(a, b), Math.min(Math.max(a, b), c)));
        real("frexp_mant", type, 1, (a, b, c) -> Math.scalb(a, -exponent(a)));
        real("div_fixup", type, 3, (a, b, c) -> Floats.divFixup(a, b, c, type));
        String one = String.valueOf(type);
        define("min_" + suffix(type), one + one, (a, b, c) -> extreme(a, b, type, true));
        define("max_" + suffix(type), one + one, (a, b, c) -> extreme(a, b, type, false));
        define("frexp_exp_i32_" + suffix(type), one, (a, b, c) -> exponent(Floats.decode(a, type)));
        define(
                "ldexp_" + suffix(type),
                one + "i",
                (a, b, c) -> Floats.encode(Math.scalb(Floats.decode(a, type), (int) b), type));
    }

    private static void real(String name, char type, int arity, Real real) {
        Lane lane = (a, b, c) ->
                Floats.encode(real.apply(Floats.decode(a, type), Floats.decode(b, type), Floats.decode(c, type)), type);
        define(name + "_" + suffix(type), String.valueOf(type).repeat(arity), lane);
    }

    private static void transcendental(String name, DoubleUnaryOperator function) {
        real(name, 'f', 1, (a, b, c) -> Floats.flush(function.applyAsDouble(Floats.flush(a))));
    }

    private static String suffix(char type) {
        return type == 'h' ? "f16" : type == 'f' ? "f32" : "f64";
    }

    /** In IEEE mode a quiet NaN is ignored and a signaling one is not. */
    private static long extreme(long a, long b, char type, boolean least) {
        if (Floats.inClass(a, type, 1) || Floats.inClass(b, type, 1)) {
            return Floats.encode(Double.NaN, type);
        }
        double x = Floats.decode(a, type);
        double y = Floats.decode(b, type);
        if (Double.isNaN(x) || Double.isNaN(y)) {
            return Double.isNaN(x) ? b : a;
        }
        return Floats.encode(least ? Math.min(x, y) : Math.max(x, y), type);
    }

    private static int exponent(double value) {
        if (value == 0 || !Double.isFinite(value)) {
            return 0;
        }
        return Floats.isSubnormal(value, 'd') ? Math.getExponent(value * 0x1p64) - 63 : Math.getExponent(value) + 1;
    }

    static long saturate(long value) {
        return Math.max(0, Math.min(value, 0xffffffffL));
    }

    private static long leadingZeros(int value) {
        return value == 0 ? -1 : Integer.numberOfLeadingZeros(value);
    }

    static long field(long word, long offset, long width, boolean signed) {
        if (width == 0) {
            return 0;
        }
        long top = ((signed ? (int) word : word) >> offset) << (64 - Math.min(width, 32));
        return signed ? top >> (64 - Math.min(width, 32)) : top >>> (64 - Math.min(width, 32));
    }

    private static long permute(long bytes, long selectors) {
        long result = 0;
        for (int i = 0; i < 4; i++) {
            long selector = selectors >> (8 * i) & 255;
            long chosen;
            if (selector < 8) {
                chosen = bytes >>> (8 * selector);
            } else if (selector < 12) {
                // The sign of byte 1, 3, 5 or 7.
                chosen = -(bytes >>> (16 * (selector - 8) + 15) & 1);
            } else {
                chosen = selector == 12 ? 0 : 255;
            }
            result |= (chosen & 255) << (8 * i);
        }
        return result;
    }

    /** The letter for what an instruction gives: the first type in its mnemonic. */
    static char resultOf(String mnemonic) {
        Matcher type = TYPE.matcher(mnemonic);
        return type.find() && !type.group(2).equals("24") ? letter(type.group(1)) : 'i';
    }

    /** The letter for a mnemonic's type, such as {@code u16}. */
    static char letter(String type) {
        int size = type.endsWith("16") ? 0 : type.endsWith("32") ? 1 : 2;
        return (type.startsWith("f") ? "hfd" : "sil").charAt(size);
    }

    static boolean compare(String relation, String type, long a, long b) {
        char letter = letter(type);
        if (relation.equals("class")) {
            return Floats.inClass(a, letter, b);
        }
        int spare = letter == 's' ? 48 : letter == 'i' ? 32 : 0;
        int order = type.startsWith("i") ? Long.compare(a << spare, b << spare) : Long.compareUnsigned(a, b);
        boolean ordered = true;
        if (type.startsWith("f")) {
            double x = Floats.decode(a, letter);
            double y = Floats.decode(b, letter);
            ordered = !Double.isNaN(x) && !Double.isNaN(y);
            order = x < y ? -1 : x > y ? 1 : 0;
        }
        boolean negated = relation.length() == 3;
        boolean holds = switch (negated ? relation.substring(1) : relation) {
            case "eq" -> ordered && order == 0;
            case "ne", "lg" -> ordered && order != 0;
            case "lt" -> ordered && order < 0;
            case "le" -> ordered && order <= 0;
            case "gt" -> ordered && order > 0;
            case "ge" -> ordered && order >= 0;
            case "o" -> ordered;
            case "u" -> !ordered;
            default -> throw new Fault("unknown relation");
        };
        return holds != negated;
    }
}
