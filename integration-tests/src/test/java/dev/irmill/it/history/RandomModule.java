package dev.irmill.it.history;

import dev.irmill.it.support.Programs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A random module, as lines that can be changed. A line is written as the printer writes it, but that a local is
 * {@code %{name}}, a string {@code @{name}}, and a node or an attribute group is spelled out between ‹ and ›.
 */
final class RandomModule {
    private static final Pattern LOCAL = Pattern.compile("%?\\{(\\w+)}(?=[:,) ]|$)");
    private static final Pattern STRING = Pattern.compile("@\\{(\\w+)}");
    private static final Pattern INLINE = Pattern.compile("([#!])‹(.*?)›");
    private static final List<String> OPERATIONS = List.of("sub", "sub nsw", "shl", "udiv");

    private final SplittableRandom random;

    /** The lines of each item, by its name. */
    final Map<String, List<String>> items = new LinkedHashMap<>();

    RandomModule(long seed) {
        random = new SplittableRandom(seed);
        add("target triple", "target triple = \"x86_64-unknown-linux-gnu\"");
        add("module asm", "module asm \".ident \\22one\\22\"");
        add("unused", "@{unused} = private unnamed_addr constant [4 x i8] c\"abc\\00\"");
        add("used", "@{used} = private unnamed_addr constant [4 x i8] c\"xyz\\00\"");
        add("table", "@table = constant [3 x i32] [i32 " + random.nextInt(1, 99) + ", i32 100, i32 7], align 4");
        add("counter", "@counter = global i64 " + random.nextInt(1, 99) + ", align 8");
        add("spare", "@spare = global i64 1");
        add("other", "@other = alias i64, ptr @counter");
        add("sink", "declare void @sink(ptr) #‹nounwind›");
        for (int i = 0; i < 3; i++) {
            addFunction("f" + i);
        }
        add("!llvm.module.flags", "!llvm.module.flags = !{!‹i32 8, !\"PIC Level\", i32 2›}");
    }

    void add(String name, String line) {
        items.computeIfAbsent(name, unused -> new ArrayList<>()).add(line);
    }

    private void addFunction(String name) {
        add(name, "define i32 @" + name + "(i32 %{a}, i32 %{b}, ptr %{p}) #‹cold› {");
        add(name, "{entry}:");
        add(name, "  %{loaded} = load i32, ptr %{p}, align 4, !range !‹i32 0, i32 9›");
        List<String> values = addArithmetic(name, "v", List.of("a", "b", "loaded"));
        add(name, "  %{less} = icmp slt i32 %{" + values.get(values.size() - 1) + "}, 10");
        add(name, "  br i1 %{less}, label %{left}, label %{right}");
        add(name, "{left}:");
        addArithmetic(name, "l", values);
        add(name, "  call void @sink(ptr @{used})");
        add(name, "  call void asm sideeffect \"nop\", \"\"()");
        add(name, "  br label %{end}");
        add(name, "{right}:");
        addArithmetic(name, "r", values);
        add(name, "  br label %{end}");
        add(name, "{end}:");
        add(name, "  %{result} = phi i32 [ %{l0}, %{left} ], [ %{r0}, %{right} ]");
        add(name, "  ret i32 %{result}");
        add(name, "}");
    }

    /** Few kinds of instruction, so that many differ only in their operands. */
    private List<String> addArithmetic(String function, String prefix, List<String> known) {
        List<String> values = new ArrayList<>(known);
        int count = random.nextInt(2, 12);
        for (int i = 0; i < count; i++) {
            int first = random.nextInt(values.size());
            int second = (first + random.nextInt(1, values.size())) % values.size();
            String operation = OPERATIONS.get(random.nextInt(OPERATIONS.size()));
            add(
                    function,
                    "  %{" + prefix + i + "} = " + operation + " i32 %{" + values.get(first) + "}, %{"
                            + values.get(second) + "}");
            values.add(prefix + i);
        }
        return values;
    }

    String anyFunction() {
        return "f" + random.nextInt(3);
    }

    /** The index of one of an item's lines that has a part. */
    int anyLine(String item, String part) {
        List<String> lines = items.get(item);
        Predicate<String> has = Pattern.compile(part).asPredicate();
        int[] having = IntStream.range(0, lines.size())
                .filter(index -> has.test(lines.get(index)))
                .toArray();
        return having[random.nextInt(having.length)];
    }

    /** The text, with names and numbers that another seed chooses. */
    byte[] print(long namingSeed) {
        SplittableRandom naming = new SplittableRandom(namingSeed);
        StringBuilder text = new StringBuilder();
        List<String> definitions = new ArrayList<>();
        int firstString = naming.nextInt(3);
        UnaryOperator<String> strings = line -> STRING.matcher(line)
                .replaceAll(name -> "@.str."
                        + (firstString + List.of("used", "unused", "new").indexOf(name.group(1))) % 3);
        for (List<String> lines : items.values()) {
            Map<String, String> names = namesFor(lines, naming);
            for (String line : lines) {
                String named = LOCAL.matcher(strings.apply(line))
                        .replaceAll(local -> (local.group().startsWith("%") ? "%" : "") + names.get(local.group(1)));
                text.append(INLINE.matcher(named).replaceAll(inline -> define(inline, definitions)))
                        .append('\n');
            }
        }
        return Programs.bytes(text + String.join("\n", definitions) + "\n");
    }

    /** Each local is first mentioned where it is defined, but for the labels, so definitions are looked for. */
    private static Map<String, String> namesFor(List<String> lines, SplittableRandom naming) {
        Map<String, String> names = new HashMap<>();
        int numbered = 0;
        for (String line : lines) {
            int most = line.startsWith("define") ? Integer.MAX_VALUE : line.matches("\\{.*|  %.*") ? 1 : 0;
            for (MatchResult local : LOCAL.matcher(line).results().limit(most).toList()) {
                names.put(
                        local.group(1),
                        naming.nextBoolean()
                                ? Integer.toString(numbered++)
                                : "n" + naming.nextInt(4) + "." + names.size());
            }
        }
        return names;
    }

    private static String define(MatchResult inline, List<String> definitions) {
        String name = inline.group(1) + definitions.size();
        definitions.add(
                name.startsWith("#")
                        ? "attributes " + name + " = { " + inline.group(2) + " }"
                        : name + " = !{" + inline.group(2) + "}");
        return name;
    }

    /** A line of either form, less all its names and numbering. */
    static String blank(String line) {
        return line.replaceAll("([#!])(‹.*?›|\\d+)", "$1")
                .replaceAll("%(\\{\\w+}|[\\w.]+)", "%")
                .replaceAll("@(\\{\\w+}|\\.str\\.\\d)", "@");
    }

    /** The lines that define what a line spells out, likewise. */
    static List<String> definitionsIn(String line) {
        List<String> definitions = new ArrayList<>();
        INLINE.matcher(line).results().forEach(inline -> define(inline, definitions));
        return definitions.stream().map(RandomModule::blank).toList();
    }
}
