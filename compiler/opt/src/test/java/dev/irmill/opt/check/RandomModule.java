package dev.irmill.opt.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Writes a module of random integer functions with any control flow, irreducible loops included. Variables live in
 * allocas, so sroa supplies the phis. Every backward branch spends fuel, so every function ends.
 */
final class RandomModule {
    private static final List<String> TYPES = List.of("i8", "i32", "i32", "i64");
    private static final List<String> OPERATIONS = List.of(
            "add", "add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "sdiv", "urem", "srem");
    private static final List<String> PREDICATES = List.of("eq", "ne", "ult", "ugt", "ule", "slt", "sgt", "sge");
    private static final List<Integer> NUMBERS = List.of(0, 0, 1, 1, 2, 3, 4, 7, 8, 15, 100, 127, -1, -2, -128);
    private static final int FUNCTIONS = 3;
    private static final int VARIABLES = 4;
    private static final int ARRAY_BYTES = 16;

    private final SplittableRandom random;
    private final StringBuilder out = new StringBuilder();
    private final Map<String, List<String>> recent = new HashMap<>();
    private int names;
    private int function;

    RandomModule(long seed) {
        random = new SplittableRandom(seed);
    }

    String text() {
        line("target datalayout = \"e-i64:64-n8:16:32:64\"");
        line("@shared = global [16 x i8] zeroinitializer, align 8");
        line("@hidden = internal global [16 x i8] c\"0123456789abcdef\", align 8");
        line("@table = constant [4 x i32] [i32 1, i32 7, i32 1, i32 7], align 8");
        line("declare i32 @observe(i32, ptr) nounwind");
        for (function = 0; function < FUNCTIONS; function++) {
            define(function == 0 && random.nextBoolean() ? "internal " : "");
        }
        return out.toString();
    }

    private void define(String linkage) {
        line("define " + linkage + "i32 @f" + function + "(i32 %a, i32 %b, ptr %p, ptr %q) {");
        line("%fuel = alloca i32");
        line("%array = alloca [16 x i8], align 8");
        line("store i32 " + random.nextInt(1, 7) + ", ptr %fuel");
        line("call void @llvm.memset.p0.i64(ptr %array, i8 " + number() + ", i64 16, i1 false)");
        for (int i = 0; i < VARIABLES; i++) {
            line("%v" + i + " = alloca i32");
            line("store i32 " + pick(List.of("%a", "%b", number())) + ", ptr %v" + i);
        }
        line("br label %b0");
        int blocks = random.nextInt(1, 3 + 4 * function);
        for (int block = 0; block < blocks; block++) {
            line("b" + block + ":");
            recent.clear();
            for (int i = random.nextInt(4); i > 0; i--) {
                statement();
            }
            terminate(block, blocks);
        }
        line("b" + blocks + ":");
        recent.clear();
        String result = value("xor i32 " + variable() + ", " + expression("i32", 2));
        line("ret i32 " + result + "\n}");
    }

    private void terminate(int block, int blocks) {
        String next = "label %b" + (block + 1);
        switch (random.nextInt(7)) {
            case 0 -> line("br " + next);
            case 1, 2 -> {
                String left = value("sub i32 " + value("load i32, ptr %fuel") + ", 1");
                line("store i32 " + left + ", ptr %fuel");
                String again = value("icmp sgt i32 " + left + ", 0");
                line("br i1 " + again + ", label %b" + random.nextInt(block + 1) + ", " + next);
            }
            case 3 -> {
                String subject = random.nextBoolean() ? variable() : value("and i32 " + expression("i32", 1) + ", 3");
                StringBuilder cases = new StringBuilder();
                for (int label = random.nextInt(-1, 2); label < 4; label += random.nextInt(1, 3)) {
                    cases.append(" i32 " + label + ", label %b" + random.nextInt(block + 1, blocks + 1));
                }
                line("switch i32 " + subject + ", " + next + " [" + cases + " ]");
            }
            default ->
                line("br i1 " + condition(2) + ", " + next + ", label %b" + random.nextInt(block + 1, blocks + 1));
        }
    }

    private void statement() {
        String type = pick(TYPES);
        switch (random.nextInt(12)) {
            case 0, 1, 2 ->
                line("store " + type + " " + expression(type, 2) + ", ptr " + address(8, true) + ", align 1");
            case 3 -> {
                int size = pick(List.of(3, 4, 8, 12));
                line("call void @llvm.memmove.p0.p0.i64(ptr " + address(size, true) + ", ptr " + address(size, false)
                        + ", i64 " + size + ", i1 false)");
            }
            case 4 ->
                assign(value("call i32 @observe(i32 " + expression("i32", 1) + ", ptr " + address(4, true) + ")"));
            case 5 -> {
                if (function > 0) {
                    assign(value("call i32 @f" + random.nextInt(function) + "(i32 " + expression("i32", 1) + ", i32 "
                            + expression("i32", 0) + ", ptr " + pick(objects()) + ", ptr " + pick(objects()) + ")"));
                }
            }
            case 6, 7 -> assign(number());
            default -> assign(expression("i32", 3));
        }
    }

    private void assign(String value) {
        line("store i32 " + value + ", ptr %v" + random.nextInt(VARIABLES));
    }

    private static List<String> objects() {
        return List.of("%array", "%array", "%p", "%q", "@shared", "@hidden");
    }

    /** An address with room for so many bytes. */
    private String address(int size, boolean written) {
        String base = written || random.nextInt(5) > 0 ? pick(objects()) : "@table";
        if (random.nextInt(8) == 0) {
            base = value("select i1 " + condition(0) + ", ptr " + base + ", ptr " + pick(objects()));
        }
        String offset = random.nextInt(4) == 0
                ? value("and i32 " + variable() + ", " + pick(List.of(3, 4)))
                : Integer.toString(Math.min(ARRAY_BYTES - size, pick(List.of(0, 0, 0, 1, 4, 4, 8))));
        return value("getelementptr " + pick(List.of("", "inbounds")) + " i8, ptr " + base + ", i32 " + offset);
    }

    private String condition(int depth) {
        if (depth > 0 && random.nextInt(4) == 0) {
            String left = condition(depth - 1);
            String right = condition(depth - 1);
            return value(pick(List.of("and i1 L, R", "or i1 L, R", "xor i1 L, R", "select i1 L, i1 R, i1 false"))
                    .replace("L", left)
                    .replace("R", right));
        }
        String type = depth == 0 ? "i32" : pick(TYPES);
        String left = random.nextBoolean() && type.equals("i32") ? variable() : expression(type, depth - 1);
        String right = random.nextBoolean() ? number() : expression(type, depth - 1);
        return value("icmp " + pick(PREDICATES) + " " + type + " " + left + ", " + right);
    }

    private String expression(String type, int depth) {
        List<String> earlier = recent.computeIfAbsent(type, unused -> new ArrayList<>());
        if (!earlier.isEmpty() && random.nextInt(4) == 0) {
            return pick(earlier);
        }
        String result = depth <= 0 ? leaf(type) : compound(type, depth - 1);
        earlier.add(result);
        return result;
    }

    private String leaf(String type) {
        return switch (random.nextInt(6)) {
            case 0 -> number();
            case 1 -> value("load " + type + ", ptr " + address(8, false) + ", align 1");
            default -> convert(variable(), "i32", type);
        };
    }

    private String compound(String type, int depth) {
        String left = expression(type, depth);
        String right = random.nextBoolean() ? number() : expression(type, depth);
        return switch (random.nextInt(10)) {
            case 0 -> value("select i1 " + condition(depth) + ", " + type + " " + left + ", " + type + " " + right);
            case 1 -> convert(condition(depth), "i1", type);
            case 2 -> {
                String other = pick(TYPES);
                yield convert(convert(left, type, other), other, type);
            }
            case 3 -> {
                String name = pick(List.of("smax", "smin", "umax", "umin", "usub.sat", "sadd.sat"));
                yield value("call T @llvm.N.T(T L, T R)"
                        .replace("T", type)
                        .replace("N", name)
                        .replace("L", left)
                        .replace("R", right));
            }
            default -> binary(pick(OPERATIONS), type, left, right);
        };
    }

    private String binary(String operation, String type, String left, String right) {
        String safe = right;
        if (operation.contains("sh")) {
            safe = value("and " + type + " " + right + ", 7");
        } else if (operation.contains("div") || operation.contains("rem")) {
            safe = value("or " + type + " " + right + ", " + pick(List.of(1, 2, 4)));
        }
        boolean wraps = List.of("add", "sub", "mul", "shl").contains(operation);
        String flag = wraps && random.nextInt(5) == 0 ? pick(List.of(" nsw", " nsw", " nuw")) : "";
        return value(operation + flag + " " + type + " " + left + ", " + safe);
    }

    private String convert(String operand, String from, String to) {
        int change = Integer.parseInt(to.substring(1)) - Integer.parseInt(from.substring(1));
        String cast = change < 0 ? "trunc" : pick(List.of("zext", "sext"));
        return change == 0 ? operand : value(cast + " " + from + " " + operand + " to " + to);
    }

    private String variable() {
        return value("load i32, ptr %v" + random.nextInt(VARIABLES));
    }

    private String number() {
        return pick(NUMBERS).toString();
    }

    private String value(String instruction) {
        String name = "%t" + names++;
        line(name + " = " + instruction);
        return name;
    }

    private void line(String text) {
        out.append(text).append('\n');
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
