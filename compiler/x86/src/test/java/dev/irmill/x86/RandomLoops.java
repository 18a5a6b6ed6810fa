package dev.irmill.x86;

import java.util.List;
import java.util.Random;

/**
 * Writes C programs full of loops, without undefined behavior. Each kernel is called on arrays that overlap in several
 * ways, with trip counts around the widths of vectors, and all that it leaves goes into a checksum.
 *
 * <p>Floats hold small whole numbers, so that a sum is the same in any order.
 */
final class RandomLoops {
    private static final List<String> INTEGERS = List.of("u8", "i8", "u16", "i16", "u32", "i32", "u64");
    private static final List<String> REALS = List.of("float", "double");

    private static final String PRELUDE = """
            typedef unsigned char u8; typedef signed char i8; typedef unsigned short u16; typedef short i16;
            typedef unsigned u32; typedef int i32; typedef unsigned long u64;
            #define MIN(x, y) ((x) < (y) ? (x) : (y))
            #define MAX(x, y) ((x) > (y) ? (x) : (y))
            #define SIZE 400
            #define POOL(T) static T pool_##T[SIZE]; \\
                __attribute__((noinline)) static void fill_##T(u32 seed, u32 mask) { \\
                    for (int i = 0; i < SIZE; i++) pool_##T[i] = (T) ((seed = seed * 1103515245 + 12345) >> 9 & mask); } \\
                __attribute__((noinline)) static u64 sum_##T(void) { \\
                    u64 sum = 0; for (int i = 0; i < SIZE; i++) sum = sum * 31 + bits_##T(pool_##T[i]); return sum; }
            #define WHOLE(T) static u64 bits_##T(T x) { return x; } POOL(T)
            #define REAL(T) static u64 bits_##T(T x) { union { double d; u64 u; } v = {x}; return x == x ? v.u : 1; } POOL(T)
            WHOLE(u8) WHOLE(i8) WHOLE(u16) WHOLE(i16) WHOLE(u32) WHOLE(i32) WHOLE(u64) REAL(float) REAL(double)
            static const int counts[] = {0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 35};
            static const int gaps[] = {150, 0, 1, -1, 2, -3, 4, 7, -8, 8, 15, 16, -17, 31, 32};
            int printf(const char *, ...);
            """;

    private static final List<String> PRAGMAS = List.of(
            "unroll(disable)",
            "unroll(enable)",
            "unroll_count(3)",
            "unroll_count(2)",
            "vectorize(enable)",
            "vectorize_width(4) interleave_count(2)",
            "vectorize_width(16)",
            "vectorize(disable)");

    private final Random random;
    private final String written;
    private final String read;
    private final boolean real;

    private RandomLoops(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        real = random.nextInt(4) == 0;
        written = pick(real ? REALS : INTEGERS);
        read = random.nextBoolean() ? written : pick(real ? List.of("float", "double", "i16", "u8") : INTEGERS);
    }

    /** A program with a function {@code testN(round)} for each seed N, and a main that prints their checksums. */
    static String program(long firstSeed, int count) {
        StringBuilder text = new StringBuilder(PRELUDE);
        StringBuilder main = new StringBuilder("int main(void) {\n");
        for (long seed = firstSeed; seed < firstSeed + count; seed++) {
            text.append(new RandomLoops(seed).test(seed));
            main.append(
                    "{ u64 sum = 0; for (int round = 0; round < 240; round++) sum = sum * 3 + testN(round); printf(\"N %lx\\n\", sum); }\n"
                            .replace("N", Long.toString(seed)));
        }
        return text + main.toString() + "return 0; }\n";
    }

    private String test(long seed) {
        return """
                __attribute__((noinline)) u64 kernelSEED(W *a, R *b, R *c, int n, int s, u32 k) {
                    ACC total = 3, other = 0; R previous = 2; W local[8] = {1, 2, 3};
                    BODY
                    for (int j = 0; j < 8; j++) other += local[j];
                    return bits_ACC(total) * 7 + bits_ACC(other) * 3 + bits_R(previous);
                }
                u64 testSEED(u8 round) {
                    fill_W(round, MASK); fill_R(round + 1, MASK);
                    int gap = gaps[round % 15];
                    u64 result = kernelSEED(pool_W + 60, pool_R + 60 + gap, pool_R + 220, counts[round % 16], 1 + round % 7 / 5, round % 11);
                    return result + sum_W();
                }
                """.replace("BODY", body())
                .replace("SEED", Long.toString(seed))
                .replace("MASK", real ? "7" : "-1")
                .replace("ACC", real ? "double" : pick(List.of("u32", "u32", "u64", "u16")))
                .replaceAll("(?<![A-Z])W\\b", written)
                .replaceAll("(?<![A-Z])R\\b", read);
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String pick(String... choices) {
        return pick(List.of(choices));
    }

    private String body() {
        return switch (random.nextInt(8)) {
            case 0 -> "for (int row = 0; row < 2 + k % 2; row++) { " + loop() + " a += s; k++; }";
            case 1 -> loop() + loop();
            case 2 -> straightLine();
            default -> loop();
        };
    }

    /** The same statement for each of a few constant indices. */
    private String straightLine() {
        String statement =
                pick("a[i] = (W) " + value(2) + ";", "total += " + value(2) + ";", "local[i] += (W) " + value(1) + ";");
        StringBuilder lines = new StringBuilder();
        for (int i = 2 << random.nextInt(3); i > 0; i--) {
            String line = random.nextInt(3) == 0 ? statement.replaceFirst(" \\+ \\(", " - (") : statement;
            lines.append("{ const int i = ")
                    .append(i - 1)
                    .append("; ")
                    .append(line)
                    .append(" }\n");
        }
        return random.nextBoolean() ? lines.toString() : "for (int t = 0; t < n % 5; t++) { " + lines + " b++; }";
    }

    private String loop() {
        String type = pick("int", "int", "u32", "long", "u64", "u8");
        String limit = pick("n", "n", "n", "n", "3", "4", "8", "13", "16", "32");
        String head = pick(
                "T i = 0; i < N; i++",
                "T i = 0; i < N; i++",
                "T i = 0; i < N; i++",
                "T i = 0; i != N; i++",
                "T i = 1; i <= N; i++",
                "T i = k; i < N; i++",
                "T i = k; i < k + 4; i++",
                "T i = 0; i < N; i += 2",
                "T i = 1; i < N; i += 3",
                "T i = N; i-- > 0;",
                "T i = N; i > 0; i--",
                "int i = N - 1; i >= 0; i -= 2");
        StringBuilder statements = new StringBuilder();
        for (int count = 1 + random.nextInt(3) / 2 + random.nextInt(3) / 2; count > 0; count--) {
            statements.append(statement()).append(' ');
        }
        String pragma = random.nextInt(6) == 0 ? "\n#pragma clang loop " + pick(PRAGMAS) + "\n" : "";
        String order = real && random.nextBoolean() && !statements.toString().contains("a[")
                ? "\n#pragma clang fp reassociate(on)\n"
                : "";
        if (random.nextInt(10) == 0) {
            return "for (R *p = b, *end = b + " + limit + "; p " + pick("!=", "<")
                    + " end; p++) { *a++ = (W) (*p / 2); }";
        }
        return pragma + "for (" + head.replace("T ", type + " ").replace("N", limit) + ") {" + order + statements
                + "}\n";
    }

    private String statement() {
        String target = "a[" + index() + "]";
        String value = value(2);
        return switch (random.nextInt(20)) {
            case 0, 1 -> "total " + (real ? pick("+=", "-=") : pick("+=", "-=", "^=", "|=", "*=")) + " " + value + ";";
            case 2 -> "{ ACC x = " + value + "; other = " + pick("MIN", "MAX") + "(other, x); }";
            case 3 -> "if (" + condition() + ") total += " + value + ";";
            case 4 -> "if (" + condition() + ") " + target + " = (W) " + value + ";";
            case 5 ->
                "if (" + condition() + ") " + target + " = (W) " + value + "; else " + target + " = (W) " + value(1)
                        + ";";
            case 6 -> target + " = (W) (previous / 2 + b[i] / 2); previous = b[i];";
            case 7 -> "a[2 * i] = (W) " + value + "; a[2 * i + 1] = (W) " + value(1) + ";";
            case 8 -> "a[3 * i + 1] = c[3 * i]; a[3 * i] = b[3 * i + 2]; a[3 * i + 2] = (W) " + value(0) + ";";
            case 9 -> target + " = " + pick("0", "-1", "k", "b[i]", "a[i + 1]", "a[(long) i - 1]") + ";";
            case 10 -> "a[-1] = (W) (a[-1] / 2 + " + value(1) + ");";
            case 11 -> "if (" + condition() + ") " + pick("break", "continue") + ";";
            case 12 -> "local[i & 7] = (W) " + value + ";";
            case 13 -> "other " + pick("= i", "+= k", "= " + value, "= " + condition() + " ? 1 : other") + ";";
            default -> target + " = (W) " + value + ";";
        };
    }

    private String index() {
        return pick(
                "i",
                "i",
                "i",
                "i",
                "i",
                "i",
                "i + 1",
                "i + 4",
                "(long) i - 2",
                "i + k",
                "40 - i",
                "2 * i",
                "2 * i + 1",
                "4 * i + 1",
                "i * s");
    }

    private String condition() {
        return pick("b[i] > c[i]", "c[i] < 5", "k > 4", "i == 0", "(i & 1)", "i < k", "b[i] > 3 && c[i + 1] > 2");
    }

    private String value(int depth) {
        if (!real && depth > 0 && random.nextInt(4) == 0) {
            return "(u32) " + pixel(depth + 1);
        }
        if (depth == 0 || random.nextInt(5) == 0) {
            String leaf = pick(
                    "b[" + index() + "]",
                    "b[i]",
                    "c[i]",
                    "c[" + index() + "]",
                    "a[" + index() + "]",
                    "k",
                    "i",
                    "3",
                    "c[k]",
                    "c[(u8) (int) (c[i] > 2) * 9]");
            return real ? "(W) " + leaf : pick("(u32) ", "(u32) ", "(u64) ") + leaf;
        }
        String left = value(depth - 1);
        String right = value(depth - 1);
        List<String> forms = real
                ? List.of("X + Y", "X - Y", "X * 2", "MIN(X, Y)", "-(X)")
                : List.of(
                        "X + Y",
                        "X - Y",
                        "X * Y",
                        "X ^ Y",
                        "X & Y",
                        "X >> 3",
                        "X << (k & 7)",
                        "X / 7",
                        "X >> (Y & 7)",
                        "MAX(X, Y)",
                        "k > 2 ? X : Y");
        return "(" + pick(forms).replaceAll("\\bX\\b", left).replaceAll("\\bY\\b", right) + ")";
    }

    /** Signed arithmetic on bytes, which cannot overflow. */
    private String pixel(int depth) {
        if (depth == 0) {
            return pick("(u8) b[i]", "(u8) c[i]", "(i8) c[i + 1]", "(u8) b[i + 1]", "100");
        }
        String form = pick(
                "X + Y",
                "X - Y",
                "X * 30",
                "(X + Y + 1) >> 1",
                "__builtin_abs(X - Y)",
                "MIN(MAX(X, 0), 255)",
                "X > Y ? X : 5");
        return "(" + form.replaceAll("\\bX\\b", pixel(depth - 1)).replaceAll("\\bY\\b", pixel(depth - 1)) + ")";
    }
}
