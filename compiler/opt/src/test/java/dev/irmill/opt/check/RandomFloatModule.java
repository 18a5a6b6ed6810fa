package dev.irmill.opt.check;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;

/** Writes a module of small random floating-point expressions, under every denormal mode and with some flags. */
final class RandomFloatModule {
    private static final int FUNCTIONS = 40;
    private static final List<String> NUMBERS = List.of(
            "0.0",
            "0.0",
            "-0.0",
            "1.0",
            "-1.0",
            "2.0",
            "0.5",
            "3.0",
            "-2.5",
            "127.0",
            "0x7FF0000000000000",
            "0xFFF0000000000000",
            "0x7FF8000000000000",
            "0x3810000000000000",
            "0x3730000000000000");
    private static final List<String> FLAGS =
            List.of("", "", "", "", "", "nnan", "ninf", "nsz", "nnan nsz", "reassoc nsz", "fast");
    private static final List<String> MODES = List.of("ieee", "ieee", "ieee", "ieee", "preserve-sign", "dynamic");

    /** F is a float, B a truth, and M the fast-math flags. */
    private static final List<String> NUMBER_FORMS = List.of(
            "fadd M float F, F",
            "fsub M float F, F",
            "fmul M float F, F",
            "fdiv M float F, F",
            "fneg M float F",
            "fneg M float F",
            "select M i1 B, float F, float F",
            "select M i1 B, float F, float F",
            "call M float @llvm.fabs.f32(float F)",
            "call M float @llvm.{sqrt|floor|canonicalize}.f32(float F)",
            "call M float @llvm.{minnum|maxnum|minimum|maximum|copysign}.f32(float F, float F)",
            "call M float @llvm.fma.f32(float F, float F, float F)",
            "{sitofp|uitofp} {i8 %n|i32 %w} to float");

    private static final List<String> TRUTH_FORMS = List.of(
            "fcmp M {oeq|ogt|oge|olt|ole|one|ord|uno|ueq|ugt|uge|ult|ule|une} float F, F",
            "fcmp {oeq|ogt|ole|ord|uno|ult|une} float F, {0.0|1.0|0x7FF0000000000000}",
            "fcmp {ord|uno} float F, 0.0",
            "call i1 @llvm.is.fpclass.f32(float F, i32 {3|96|240|516|264|60|504|1020})",
            "{and|or|xor} i1 B, B",
            "select i1 B, {i1 B, i1 false|i1 true, i1 B}");
    private static final Pattern CHOICE = Pattern.compile("\\{(.*?)}");
    private static final Pattern HOLE = Pattern.compile("\\b[FBM]\\b");

    private final SplittableRandom random;
    private final StringBuilder out = new StringBuilder();
    private final List<String> numbers = new ArrayList<>();
    private int names;

    RandomFloatModule(long seed) {
        random = new SplittableRandom(seed);
    }

    String text() {
        for (int i = 0; i < FUNCTIONS; i++) {
            boolean truth = random.nextInt(3) == 0;
            String type = truth ? "i1" : "float";
            numbers.clear();
            numbers.addAll(List.of("%x", "%x", "%y"));
            out.append("define " + type + " @f" + i + "(float %x, float %y, i8 %n, i32 %w, i1 %c)");
            out.append(" \"denormal-fp-math\"=\"" + pick(MODES) + "\" {\n");
            String result = instruction(truth ? TRUTH_FORMS : NUMBER_FORMS, 2);
            out.append("ret " + type + " " + result + "\n}\n");
        }
        return out.toString();
    }

    private String instruction(List<String> forms, int depth) {
        String form = CHOICE.matcher(pick(forms))
                .replaceAll(choice -> pick(List.of(choice.group(1).split("\\|"))));
        String text = HOLE.matcher(form).replaceAll(hole -> switch (hole.group()) {
            case "F" -> number(depth);
            case "B" -> depth < 0 ? "%c" : instruction(TRUTH_FORMS, depth - 1);
            default -> pick(FLAGS);
        });
        String name = "%t" + names++;
        out.append(name + " = " + text + "\n");
        return name;
    }

    private String number(int depth) {
        if (depth <= 0 || random.nextBoolean()) {
            return random.nextInt(3) == 0 ? pick(NUMBERS) : pick(numbers);
        }
        String name = instruction(NUMBER_FORMS, depth - 1);
        numbers.add(name);
        return name;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
