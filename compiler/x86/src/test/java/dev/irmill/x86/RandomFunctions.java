package dev.irmill.x86;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Writes seeded random templates for an {@link OperationTable}. They have more live variables than there are registers,
 * in every legal type, and any control flow, irreducible loops included. All behavior is defined: a counter ends them.
 */
final class RandomFunctions {
    private static final List<String> INTEGERS = List.of("i1", "i8", "i16", "i32", "i32", "i64", "i64");
    private static final List<String> TYPES = List.of("i1", "i8", "i16", "i32", "i32", "i64", "i64", "double", "float");
    private static final List<String> ARITHMETIC = List.of("add", "add", "sub", "mul", "and", "or", "xor");
    private static final List<String> PREDICATES =
            List.of("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge");
    private static final List<String> FLOAT_PREDICATES = List.of("oeq", "olt", "oge", "one", "ueq", "ugt", "une");
    private static final long[] CONSTANTS = {0, 0, 1, -1, 2, 3, 5, 8, 9, 127, -128, 255, 65_535, 1L << 31, 0xffff_ffffL
    };

    private final SplittableRandom random;
    private final StringBuilder text = new StringBuilder();
    private final List<String> variables = new ArrayList<>();
    private final int blocks;
    private int names;

    private RandomFunctions(long seed) {
        random = new SplittableRandom(seed);
        blocks = random.nextInt(2, 14);
    }

    static String templates(int firstSeed, int count) {
        StringBuilder all = new StringBuilder();
        for (int seed = firstSeed; seed < firstSeed + count; seed++) {
            all.append("== T: i64; SEED: ").append(seed).append('\n').append(new RandomFunctions(seed).write());
        }
        return all.toString();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void line(String format, Object... arguments) {
        text.append(format.formatted(arguments)).append('\n');
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private String value(String format, Object... arguments) {
        String name = "%v" + names++;
        text.append(name).append(" = ");
        line(format, arguments);
        return name;
    }

    private static boolean isFloat(String type) {
        return !type.startsWith("i");
    }

    private static int bits(String type) {
        return Integer.parseInt(type.substring(1));
    }

    private String write() {
        variables.addAll(TYPES);
        for (int i = random.nextInt(24); i > 0; i--) {
            variables.add(pick(TYPES));
        }
        line("%%fuel = alloca i32\nstore i32 40, ptr %%fuel");
        for (int i = 0; i < variables.size(); i++) {
            String type = variables.get(i);
            line("%%x%d = alloca %s", i, type);
            String input = value("load i64, ptr %s", value("getelementptr i64, ptr %%pa, i64 %d", i % 16));
            line("store %s %s, ptr %%x%d", type, convert(input, "i64", type), i);
        }
        line("br label %%block0");
        for (int block = 0; block < blocks; block++) {
            writeBlock(block);
        }
        line("exit:");
        String hash = "0";
        for (int i = 0; i < variables.size(); i++) {
            String widened = convert(value("load %s, ptr %%x%d", variables.get(i), i), variables.get(i), "i64");
            hash = value("add i64 %s, %s", value("mul i64 %s, 1000003", hash), widened);
        }
        line("%%r = add i64 %s, 1", hash);
        return text.toString();
    }

    private void writeBlock(int block) {
        line("block%d:", block);
        for (int i = random.nextInt(6); i > 0; i--) {
            writeStatement();
        }
        if (random.nextBoolean()) {
            line("br i1 %s, label %s, label %s", expression("i1", 2), later(block), later(block));
            return;
        }
        String left = value("sub i32 %s, 1", value("load i32, ptr %%fuel"));
        line("store i32 %s, ptr %%fuel", left);
        line("br i1 %s, label %%exit, label %%turn%d\nturn%d:", value("icmp slt i32 %s, 0", left), block, block);
        if (random.nextBoolean()) {
            line("br i1 %s, label %s, label %s", expression("i1", 2), any(), any());
            return;
        }
        String type = pick(INTEGERS.subList(1, INTEGERS.size()));
        int step = pick(List.of(1, 1, 2, 9));
        String key = value("sub %s %s, 3", type, value("and %s %s, 15", type, expression(type, 1)));
        StringBuilder cases = new StringBuilder();
        for (int i = random.nextInt(10); i >= 0; i--) {
            cases.append(" %s %d, label %s".formatted(type, i * step - 2, any()));
        }
        line("switch %s %s, label %s [%s]", type, key, any(), cases);
    }

    private String any() {
        return "%block" + random.nextInt(blocks);
    }

    private String later(int block) {
        return block + 1 == blocks ? "%exit" : "%block" + random.nextInt(block + 1, blocks);
    }

    private void writeStatement() {
        int variable = random.nextInt(variables.size());
        String type = variables.get(variable);
        int kind = random.nextInt(6);
        if (kind > 1 || isFloat(type) || type.equals("i1")) {
            line("store %s %s, ptr %%x%d", type, expression(type, 3), variable);
            return;
        }
        String address = address();
        String stored = expression(type, 2);
        if (kind == 0) {
            stored = value(
                    "%s %s %s, %s", pick(ARITHMETIC), type, value("load %s, ptr %s, align 1", type, address), stored);
        }
        line("store %s %s, ptr %s, align 1", type, stored, address);
    }

    /** Somewhere in the result buffer, so that accesses often overlap. */
    private String address() {
        String type = pick(List.of("i8", "i32", "i64"));
        String index = random.nextBoolean() ? "1" : value("and %s %s, 3", type, expression(type, 0));
        String base = value("getelementptr i8, ptr %%out, i64 %d", 16 + random.nextInt(8));
        return value(
                "getelementptr %s, ptr %s, %s %s", pick(List.of("i8", "i32", "i64", "[3 x i8]")), base, type, index);
    }

    private String convert(String operand, String from, String to) {
        if (from.equals(to)) {
            return operand;
        }
        if (isFloat(from)) {
            String suffix = from.equals("float") ? "f32" : "f64";
            return convert(value("call i32 @llvm.fptosi.sat.i32.%s(%s %s)", suffix, from, operand), "i32", to);
        }
        if (isFloat(to)) {
            return value("%s %s %s to %s", pick(List.of("sitofp", "uitofp")), from, operand, to);
        }
        return value(
                "%s %s %s to %s", bits(from) > bits(to) ? "trunc" : pick(List.of("zext", "sext")), from, operand, to);
    }

    private String expression(String type, int depth) {
        if (depth == 0) {
            return leaf(type);
        }
        int kind = random.nextInt(12);
        if (kind < 2) {
            String from = pick(TYPES);
            return convert(expression(from, depth - 1), from, type);
        }
        if (kind == 2) {
            String condition = expression("i1", depth - 1);
            return value("select i1 %s, %s %s, %s %s", condition, type, leaf(type), type, expression(type, depth - 1));
        }
        if (type.equals("i1") && kind < 10) {
            String compared = pick(TYPES);
            String test = isFloat(compared) ? "fcmp " + pick(FLOAT_PREDICATES) : "icmp " + pick(PREDICATES);
            return value("%s %s %s, %s", test, compared, expression(compared, depth - 1), leaf(compared));
        }
        String left = expression(type, depth - 1);
        String right = expression(type, random.nextInt(depth));
        if (isFloat(type)) {
            return value("%s %s %s, %s", pick(List.of("fadd", "fsub", "fmul", "fdiv")), type, left, right);
        }
        return kind < 8 || type.equals("i1")
                ? value("%s %s %s, %s", pick(ARITHMETIC), type, left, right)
                : unusual(type, left, right);
    }

    /** What needs fixed registers, several instructions or a call. */
    private String unusual(String type, String left, String right) {
        return switch (random.nextInt(7)) {
            case 0, 1 -> {
                String amount = random.nextBoolean()
                        ? Integer.toString(random.nextInt(bits(type)))
                        : value("and %s %s, %d", type, right, bits(type) - 1);
                yield value("%s %s %s, %s", pick(List.of("shl", "lshr", "ashr")), type, left, amount);
            }
            case 2 -> {
                String divisor = value("or %s %s, 1", type, value("and %s %s, 126", type, right));
                yield value("%s %s %s, %s", pick(List.of("udiv", "sdiv", "urem", "srem")), type, left, divisor);
            }
            case 3 -> {
                String name = pick(List.of("smin", "umax", "sadd.sat", "usub.sat"));
                yield value("call %s @llvm.%s.%s(%s %s, %s %s)", type, name, type, type, left, type, right);
            }
            case 4 -> {
                String name = pick(List.of("uadd", "ssub", "smul", "umul")) + ".with.overflow." + type;
                String both = value("call {%s, i1} @llvm.%s(%s %s, %s %s)", type, name, type, left, type, right);
                String result = value("extractvalue {%s, i1} %s, 0", type, both);
                String flag = value("extractvalue {%s, i1} %s, 1", type, both);
                yield value("select i1 %s, %s %s, %s %s", flag, type, leaf(type), type, result);
            }
            case 5 -> value("load %s, ptr %s, align 1", type, address());
            default -> {
                String argument = convert(left, type, "i64");
                yield convert(value("call i64 @scramble(i64 %s, ptr %s)", argument, address()), "i64", type);
            }
        };
    }

    private String leaf(String type) {
        if (random.nextInt(4) == 0) {
            long constant = random.nextInt(8) == 0 ? random.nextLong() : CONSTANTS[random.nextInt(CONSTANTS.length)];
            int spare = isFloat(type) ? Long.SIZE - Byte.SIZE : Long.SIZE - bits(type);
            return (constant << spare >> spare) + (isFloat(type) ? ".0" : "");
        }
        int variable = pick(IntStream.range(0, variables.size())
                .filter(i -> variables.get(i).equals(type))
                .boxed()
                .toList());
        return value("load %s, ptr %%x%d", type, variable);
    }
}
