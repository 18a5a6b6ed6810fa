package dev.irmill.x86.rules;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Symbol;
import dev.irmill.opt.peephole.rules.RuleFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Selection rules by the operator at their root. Of two that apply, the earlier wins. A book is read when first used. */
public final class RuleBook {
    private static final String TARGET_PREFIX = "llvm.x86.";

    /** What an intrinsic's name says of its processor and its width, which the types of its operands tell as well. */
    private static final Pattern TRIMMINGS = Pattern.compile(
            "^(?:s+e[0-9]*|avx|avx2|avx512|aesni|bmi|fma)\\.|\\.(?:128|256|512)$|(?:\\.v[0-9]+[a-z]+[0-9]+)+$");

    private final Map<String, List<Rule>> byRoot = new LinkedHashMap<>();

    private static final class Operations {
        static final RuleBook BOOK =
                new RuleBook("scalar", "arithmetic", "shifts", "compares", "masks", "casts", "memory");
    }

    private static final class Computations {
        static final RuleBook BOOK = new RuleBook("sse", "avx512");
    }

    private static final class Effects {
        static final RuleBook BOOK = new RuleBook("effects");
    }

    private RuleBook(String... topics) {
        Map<String, String> lists = new HashMap<>();
        for (String statement : RuleFile.statements(RuleBook.class, "prelude")) {
            String[] words = statement.split(" ", -1);
            lists.put(words[1], words[3]);
        }
        for (String topic : topics) {
            for (String family : RuleFile.statements(RuleBook.class, topic)) {
                for (String text : RuleFile.expand(family, name -> Objects.requireNonNull(lists.get(name), family))) {
                    add(Rule.parse(text));
                }
            }
        }
    }

    private void add(Rule rule) {
        String root = rule.pattern().operator();
        boolean isTarget = root.startsWith("@");
        for (String name : root.substring(isTarget ? 1 : 0).split("\\|", -1)) {
            String key = isTarget ? "@" + name : name.equals("not") ? "xor" : name;
            byRoot.computeIfAbsent(key, unused -> new ArrayList<>()).add(rule);
        }
    }

    /** The rules for the operations of the IR, and for its general intrinsics. */
    public static List<Rule> forOperations() {
        return Operations.BOOK.rules();
    }

    /** The rules for {@code llvm.x86.*}. */
    public static List<Rule> forIntrinsics() {
        return Stream.concat(Computations.BOOK.rules().stream(), Effects.BOOK.rules().stream())
                .toList();
    }

    private List<Rule> rules() {
        return byRoot.values().stream().flatMap(List::stream).distinct().toList();
    }

    static List<Rule> rulesFor(String operator) {
        if (!operator.startsWith("@")) {
            return Operations.BOOK.byRoot.getOrDefault(operator, List.of());
        }
        List<Rule> pure = Computations.BOOK.byRoot.get(operator);
        return pure != null ? pure : Effects.BOOK.byRoot.getOrDefault(operator, List.of());
    }

    public static boolean isTargetIntrinsic(Instruction instruction) {
        return instruction.intrinsic() == Intrinsic.OTHER
                && calleeOf(instruction).startsWith(TARGET_PREFIX);
    }

    /** Whether any rule is for this instruction's operator. */
    public static boolean knows(Instruction instruction) {
        return !rulesFor(operatorOf(instruction)).isEmpty();
    }

    /** Whether a call of {@code llvm.x86.*} does nothing but give its result. */
    public static boolean isPure(Instruction call) {
        return Computations.BOOK.byRoot.containsKey(operatorOf(call));
    }

    /** The word by which patterns name what an instruction does. */
    static String operatorOf(Instruction instruction) {
        return switch (instruction.opcode()) {
            case ICMP -> instruction.predicate().keyword();
            case FCMP -> "f" + instruction.predicate().keyword();
            case CALL -> {
                if (isTargetIntrinsic(instruction)) {
                    yield trim(calleeOf(instruction));
                }
                Intrinsic intrinsic = instruction.intrinsic();
                boolean known = intrinsic != Intrinsic.NONE && intrinsic != Intrinsic.OTHER;
                yield known ? intrinsic.baseName().substring("llvm.".length()) : "call";
            }
            default -> instruction.opcode().keyword();
        };
    }

    private static String calleeOf(Instruction call) {
        return Objects.requireNonNull(((Symbol) call.callee()).name());
    }

    private static String trim(String name) {
        return "@" + TRIMMINGS.matcher(name.substring(TARGET_PREFIX.length())).replaceAll("");
    }
}
