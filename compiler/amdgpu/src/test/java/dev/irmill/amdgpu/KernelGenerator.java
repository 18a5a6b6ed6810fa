package dev.irmill.amdgpu;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes a random kernel whose lanes part and meet in every way that C allows: nested branches, switches and loops,
 * left by break, continue, return and goto, with values that are uniform, varying, or uniform only for a while. Every
 * loop has a bound and every backward goto burns fuel, and nothing is undefined.
 */
final class KernelGenerator {
    private static final int LABELS = 3;

    private final SplittableRandom random;
    private final StringBuilder text = new StringBuilder();
    private final List<String> counters = new ArrayList<>();
    private int labelsPlaced;
    private int loops;
    private int budget = 40;

    private KernelGenerator(long seed) {
        random = new SplittableRandom(seed);
    }

    static String source(String name, long seed) {
        KernelGenerator generator = new KernelGenerator(seed);
        while (generator.budget > 0) {
            generator.statement(0);
        }
        while (generator.labelsPlaced < LABELS) {
            generator.label();
        }
        return """
                // grid 80 1 1 group 40 1 1 n %d
                #include "kernel.h"

                KERNEL void %s(GLOBAL const u32 *in, GLOBAL u32 *out, u32 n) {
                  u32 i = global_id(0), fuel = 4, own[4] = {1, 2, 3, 4};
                  u32 v0 = in[i], v1 = in[100 + i], v2 = i, v3 = 0;
                  u32 u0 = n, u1 = in[300 + group_id(0)], u2 = 7;
                  u64 wide = join(n, u1);
                  _Bool p = v0 & 1, q = n & 1;
                  GLOBAL u32 *o = out + 16 * i;
                  u32 %s;
                %s  o[0] = v0, o[1] = v1, o[2] = v2, o[3] = v3, o[4] = u0, o[5] = u1, o[6] = u2;
                  o[7] = p + 2 * q + 4 * own[v0 & 3];
                  put64(o + 8, wide);
                }
                """.formatted(generator.random.nextInt(2, 9), name, generator.declarations(), generator.text);
    }

    private String declarations() {
        return IntStream.rangeClosed(0, loops)
                .mapToObj(index -> "k" + index + " = 0")
                .collect(Collectors.joining(", "));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private void label() {
        text.append("label").append(labelsPlaced++).append(":;\n");
    }

    private void block(int depth) {
        text.append("{\n");
        for (int count = random.nextInt(1, 4); count > 0; count--) {
            statement(depth + 1);
        }
        text.append("}\n");
    }

    private void statement(int depth) {
        budget--;
        switch (depth < 5 && budget > 0 ? random.nextInt(16) : random.nextInt(8)) {
            case 0, 1 -> text.append("v%d = %s;\n".formatted(random.nextInt(4), expression(2, false)));
            case 2 -> text.append("u%d = %s;\n".formatted(random.nextInt(3), expression(2, true)));
            case 3 -> text.append("%s = %s;\n".formatted(pick("p", "q"), condition()));
            case 4 ->
                text.append("wide = wide %s ((u64)%s << %d);\n"
                        .formatted(pick("+", "-", "^", "* 3 +"), operand(random.nextBoolean()), random.nextInt(33)));
            case 5 ->
                text.append("%s %s %s;\n"
                        .formatted(
                                pick("own[v1 & 3]", "own[u0 & 3]", "o[10]", "o[11]", "o[12 + (v2 & 3)]"),
                                pick("=", "+="),
                                expression(1, false)));
            case 6, 7 -> text.append("if (%s) %s;\n".formatted(condition(), leave()));
            case 8, 9, 10 -> branch(depth);
            case 11, 12, 13 -> loop(depth);
            case 14 -> switchOn(depth);
            default -> {
                if (labelsPlaced < LABELS) {
                    label();
                }
            }
        }
    }

    private String leave() {
        int kind = random.nextInt(10);
        if (kind < 7 && !counters.isEmpty()) {
            return pick("break", "continue");
        }
        return kind == 9
                ? "if (v0 % 3 == 0) { o[13] = v1; return; }"
                : "if (fuel && fuel--) goto label" + random.nextInt(LABELS);
    }

    private void branch(int depth) {
        text.append("if (").append(condition()).append(") ");
        block(depth);
        if (random.nextBoolean()) {
            text.append("else ");
            block(depth);
        }
    }

    private void loop(int depth) {
        String counter = "k" + ++loops;
        String test = "%s < (%s & 3)".formatted(counter, operand(random.nextBoolean()));
        boolean testsFirst = random.nextBoolean();
        text.append(testsFirst ? "for (%s = 0; %s; %s++) ".formatted(counter, test, counter) : counter + " = 0; do ");
        counters.add(counter);
        block(depth);
        counters.remove(counter);
        text.append(testsFirst ? "" : "while (++" + test + ");\n");
    }

    private void switchOn(int depth) {
        text.append("switch (%s %% 13) {\n".formatted(expression(1, random.nextBoolean())));
        for (int value = 0; value < 13; value += random.nextInt(1, 4)) {
            text.append("case ").append(value).append(":;\n");
            if (random.nextInt(3) > 0) {
                statement(depth + 1);
                text.append(pick("break;\n", "break;\n", ""));
            }
        }
        text.append("}\n");
    }

    private String condition() {
        boolean uniform = random.nextInt(3) == 0;
        return switch (random.nextInt(7)) {
            case 0 -> uniform ? "q" : "p";
            case 1 -> "(%s %s %s)".formatted(condition(), pick("&&", "||", "!="), condition());
            case 2 ->
                "(%s%s %s (i32)%s)"
                        .formatted(pick("(i32)", "(i8)", ""), operand(uniform), pick("<", ">="), operand(uniform));
            case 3 -> "(wide %% 5 %s 2)".formatted(pick("<", ">"));
            default ->
                "((%s >> %d & %s) %s 0)"
                        .formatted(expression(1, uniform), random.nextInt(4), pick("1", "3"), pick("==", "!="));
        };
    }

    private String operand(boolean uniform) {
        return switch (random.nextInt(uniform ? 5 : 12)) {
            case 0 -> random.nextInt(random.nextBoolean() ? 70 : 1 << 30) + "u";
            case 1 -> "k" + random.nextInt(loops + 1);
            case 2, 3, 4 -> "u" + random.nextInt(3);
            case 5 -> pick("own[v3 & 3]", "(u32)(wide >> 7)", "o[10]");
            default -> "v" + random.nextInt(4);
        };
    }

    private String expression(int depth, boolean uniform) {
        if (depth == 0) {
            return operand(uniform);
        }
        String left = expression(depth - 1, uniform);
        String right = expression(random.nextInt(depth), uniform);
        return switch (random.nextInt(12)) {
            case 0 -> "in[%s & 1023]".formatted(left);
            case 1 -> "(%s %s (%s & 31))".formatted(left, pick("<<", ">>"), right);
            case 2 -> "(%s %s (%s | 1))".formatted(left, pick("/", "%"), right);
            case 3 -> "(u32)(%s)%s".formatted(pick("i8", "u8", "i16", "u16"), left);
            case 4 -> "(%s ? %s : %s)".formatted(uniform ? "q" : "p", left, right);
            default -> "(%s %s %s)".formatted(left, pick("+", "+", "-", "^", "*", "&", "|"), right);
        };
    }
}
