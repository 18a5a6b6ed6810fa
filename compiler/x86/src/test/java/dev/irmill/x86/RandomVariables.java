package dev.irmill.x86;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Writes a C program whose functions assign to their variables in branches, loops and inlined calls, and call {@code
 * probe} in between. Every variable has a value from its declaration on, and no operation is undefined.
 */
final class RandomVariables {
    private static final List<String> TYPES =
            List.of("unsigned", "unsigned", "unsigned long", "unsigned char", "short", "int");
    private static final List<String> OPERATORS = List.of("+", "-", "*", "&", "|", "^");
    private static final List<String> COMPARISONS = List.of("<", "==", ">", "!=");
    private static final int FUNCTIONS = 8;

    /** It becomes a loop. */
    private static final String RECURSION = """
            __attribute__((noinline)) unsigned descend(unsigned n, unsigned sum) {
                probe(3);
                return n == 0 ? sum : descend(n - 1, sum * 3 + n);
            }
            """;

    private final Random random;
    private final StringBuilder text = new StringBuilder();
    private final List<String> assignable = new ArrayList<>();
    private final List<String> readable = new ArrayList<>();
    private int function;
    private int names;

    private RandomVariables(long seed) {
        random = new Random(seed);
    }

    static String program(long seed) {
        return new RandomVariables(seed).write();
    }

    private String write() {
        text.append("void probe(int);\nunsigned opaque(unsigned);\nvoid touch(unsigned *);\n");
        text.append("struct pair { unsigned low; unsigned char high; };\nunsigned table[64];\n");
        text.append(RECURSION);
        for (function = 0; function < FUNCTIONS; function++) {
            writeFunction();
        }
        text.append("int main(void) {\n");
        for (int called = FUNCTIONS / 2; called < FUNCTIONS; called++) {
            text.append(
                    "opaque(f%d(opaque(%d), opaque(%d)));\n".formatted(called, random.nextInt(9), random.nextInt()));
        }
        return text.append("opaque(descend(opaque(2), opaque(1)));\nreturn 0;\n}\n")
                .toString();
    }

    private void writeFunction() {
        assignable.clear();
        readable.clear();
        String kind =
                function < FUNCTIONS / 2 ? "static inline __attribute__((always_inline))" : "__attribute__((noinline))";
        text.append("%s unsigned f%d(unsigned a, %s b) {\n".formatted(kind, function, pick(TYPES)));
        declare("a", "b");
        text.append(
                "struct pair p = {%s, %s};\nunsigned m = %s;\n".formatted(expression(1), expression(1), expression(1)));
        declare("p.low", "p.high", "m");
        for (int i = 0; i < 3; i++) {
            writeDeclaration();
        }
        writeStatements(function < FUNCTIONS / 2 ? 4 : 8, 2);
        text.append("return opaque(%s) + 1;\n}\n".formatted(expression(2)));
    }

    private void declare(String... variables) {
        assignable.addAll(List.of(variables));
        readable.addAll(List.of(variables));
    }

    private void writeDeclaration() {
        String name = "v" + names++;
        text.append("%s %s = %s;\n".formatted(pick(TYPES), name, expression(2)));
        declare(name);
    }

    private void writeStatements(int count, int depth) {
        for (int i = 0; i < count; i++) {
            switch (random.nextInt(depth == 0 ? 7 : 13)) {
                case 0, 1 -> text.append("probe(%d);\n".formatted(random.nextInt(2)));
                case 2 -> text.append(random.nextInt(3) == 0 ? "touch(&m);\n" : "m = 5;\n");
                case 3 -> text.append("%s = %s;\n".formatted(pick(assignable), call()));
                case 4, 5, 6 -> text.append("%s = %s;\n".formatted(pick(assignable), expression(2)));
                case 7, 8 -> writeBranch(depth);
                case 9 -> writeLoop(depth);
                case 10, 11 -> writeQuietLoop();
                default -> writeSwitch();
            }
        }
    }

    private void writeBranch(int depth) {
        String second = random.nextBoolean() ? "" : " && (%s = %s) > 3".formatted(pick(assignable), expression(1));
        text.append("if (%s%s)".formatted(condition(), second));
        writeBlock(depth);
        if (random.nextBoolean()) {
            text.append("else");
            writeBlock(depth);
        }
    }

    private void writeLoop(int depth) {
        String counter = "i" + names++;
        String bound = random.nextBoolean() ? "3" : "(opaque(" + pick(readable) + ") & 3)";
        text.append("{\nunsigned N = 0;\nunsigned nN = B;\nfor (; N < nN; N++)"
                .replace("N", counter)
                .replace("B", bound));
        readable.add(counter);
        writeBlock(depth);
        readable.remove(counter);
        text.append("probe(2);\n}\n");
    }

    /** One that can be vectorized, unswitched, peeled or deleted. A later variable is given what it left in another. */
    private void writeQuietLoop() {
        String result = "r" + names++;
        String bound = random.nextBoolean() ? "4" : "(opaque(" + pick(readable) + ") & 31)";
        text.append("{\nunsigned R = 1, nR = B, cR = opaque(%s) & 1, kR = 0;\n"
                .formatted(pick(readable))
                .replace("R", result)
                .replace("B", bound));
        text.append(random.nextInt(4) == 0 ? "#pragma unroll 2\n" : "");
        String body = pick(List.of(
                "R += table[kR] + 1;",
                "table[kR] += R;",
                "R = 7;",
                "if (cR) R = 5; else table[kR]++;",
                "R += 3; probe(4);"));
        text.append("do { BODY } while (++kR < nR);\n".replace("BODY", body).replace("R", result));
        text.append("unsigned afterR = R + 1;\nprobe(5);\n".replace("R", result));
        text.append(random.nextBoolean() ? "%s = %s;\n}\n".formatted(pick(assignable), result) : "}\n");
    }

    private void writeSwitch() {
        text.append("switch (%s & 3) {\n".formatted(pick(readable)));
        for (int label = 0; label < 3; label++) {
            text.append("case %d: %s = %s; %s\n"
                    .formatted(label, pick(assignable), expression(0), random.nextInt(4) == 0 ? "" : "break;"));
        }
        text.append("}\n");
    }

    private void writeBlock(int depth) {
        text.append(" {\n");
        boolean declares = random.nextInt(3) == 0;
        if (declares) {
            writeDeclaration();
        }
        String local = assignable.get(assignable.size() - 1);
        writeStatements(1 + random.nextInt(3), depth - 1);
        if (declares) {
            assignable.remove(local);
            readable.remove(local);
        }
        text.append("}\n");
    }

    private String call() {
        int callees = Math.min(function, FUNCTIONS / 2);
        return callees == 0 || random.nextBoolean()
                ? "opaque(%s)".formatted(expression(1))
                : "f%d(%s, %s)".formatted(random.nextInt(callees), expression(1), expression(1));
    }

    private String condition() {
        return "(%s & 7) %s %d".formatted(expression(1), pick(COMPARISONS), random.nextInt(8));
    }

    private String expression(int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 9)) {
            case 0 -> random.nextInt(300) + "u";
            case 1, 2 -> pick(readable);
            case 3 -> "(%s >> %d)".formatted(expression(depth - 1), random.nextInt(20));
            case 4 -> "(%s %s %s)".formatted(expression(depth - 1), pick(COMPARISONS), expression(depth - 1));
            default -> "((%s + 0u) %s %s)".formatted(expression(depth - 1), pick(OPERATORS), expression(depth - 1));
        };
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
