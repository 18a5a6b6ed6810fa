package dev.irmill.x86.rules;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Subtarget;
import dev.irmill.opt.peephole.rules.RuleFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Selection rules by the operator at their root. Of two that apply, the earlier wins. A book is read when it is first
 * used, so that ordinary scalar code pays only for the base rules.
 */
public final class RuleBook {
    private static final String TARGET_PREFIX = "llvm.x86.";
    private static final Rule[] NONE = {};

    /** What an intrinsic's name says of its processor and its width, which the types of its operands tell as well. */
    private static final Pattern TRIMMINGS = Pattern.compile(
            "^(?:s+e[0-9]*|avx|avx2|avx512|aesni|bmi|fma)\\.|\\.(?:128|256|512)$|(?:\\.v[0-9]+[a-z]+[0-9]+)+$");

    /** Without any of these, no extended rule is for an ordinary scalar operation. */
    private static final long SCALAR_EXTENSIONS =
            Feature.SSE4_1.bit() | Feature.BMI.bit() | Feature.BMI2.bit() | Feature.LZCNT.bit() | Feature.MOVBE.bit();

    private static final RuleBook BASE = new RuleBook("integers", "bits", "floats");

    private static final class Extended {
        static final RuleBook BOOK =
                new RuleBook("extensions", "arithmetic", "shifts", "compares", "masks", "casts", "memory");
    }

    private static final class Computations {
        static final RuleBook BOOK = new RuleBook("sse", "avx512");
    }

    private static final class Effects {
        static final RuleBook BOOK = new RuleBook("effects");
    }

    private final List<Rule> all = new ArrayList<>();
    private final Rule[][] byOperator = new Rule[Operators.COUNT][];
    private final Map<String, Rule[]> byName = new HashMap<>();

    private RuleBook(String... topics) {
        Arrays.fill(byOperator, NONE);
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
        all.add(rule);
        for (String name : Template.namesOf(rule.written())) {
            if (name.startsWith("@")) {
                byName.put(name, with(byName.getOrDefault(name, NONE), rule));
            } else {
                byOperator[Operators.named(name)] = with(byOperator[Operators.named(name)], rule);
            }
        }
    }

    private static Rule[] with(Rule[] rules, Rule last) {
        Rule[] more = Arrays.copyOf(rules, rules.length + 1);
        more[rules.length] = last;
        return more;
    }

    /** The rules for the operations of the IR, and for its general intrinsics. */
    public static List<Rule> forOperations() {
        return Stream.concat(BASE.all.stream(), Extended.BOOK.all.stream()).toList();
    }

    /** The rules for {@code llvm.x86.*}. */
    public static List<Rule> forIntrinsics() {
        return Stream.concat(Computations.BOOK.all.stream(), Effects.BOOK.all.stream())
                .toList();
    }

    static Rule[] base(int operator) {
        return BASE.byOperator[operator];
    }

    static Rule[] extended(int operator) {
        return Extended.BOOK.byOperator[operator];
    }

    static Rule[] forTargetIntrinsic(Instruction call) {
        Rule[] pure = Computations.BOOK.byName.get(nameOf(call));
        return pure != null ? pure : Effects.BOOK.byName.getOrDefault(nameOf(call), NONE);
    }

    /** Whether an instruction does more with a vector than any register allows. */
    public static boolean isForVectors(Instruction at) {
        return switch (at.opcode()) {
            case LOAD, STORE, GEP, PHI, RET, INVOKE, CALL_BR, EXTRACT_VALUE, INSERT_VALUE -> false;
            case SELECT -> at.operand(0).type().isVector();
            case CALL -> at.intrinsic() != Intrinsic.NONE && involvesVectors(at);
            default -> involvesVectors(at);
        };
    }

    private static boolean involvesVectors(Instruction at) {
        return at.type().isVector()
                || (at.operandCount() > 0 && at.operand(0).type().isVector());
    }

    /** Whether an extended rule may have a better way than a base one. */
    static boolean mayGainFromExtensions(Instruction at, Subtarget subtarget) {
        boolean extended = (subtarget.features() & SCALAR_EXTENSIONS) != 0;
        return switch (at.opcode()) {
            case AND, XOR, SHL, LSHR, ASHR, FADD, FSUB, UITOFP, FPTOUI -> extended;
            case STORE -> (extended || at.metadata().has("nontemporal")) && at.isSimpleAccess();
            case CALL -> extended && at.intrinsic() != Intrinsic.NONE;
            default -> false;
        };
    }

    public static boolean isTargetIntrinsic(Instruction at) {
        return at.is(Opcode.CALL)
                && at.intrinsic() == Intrinsic.OTHER
                && calleeOf(at).startsWith(TARGET_PREFIX);
    }

    /** Whether any rule is for a call of {@code llvm.x86.*}. */
    public static boolean knows(Instruction call) {
        return forTargetIntrinsic(call).length > 0;
    }

    /** Whether a call of {@code llvm.x86.*} does nothing but give its result. */
    public static boolean isPure(Instruction call) {
        return Computations.BOOK.byName.containsKey(nameOf(call));
    }

    private static String calleeOf(Instruction call) {
        return Objects.requireNonNull(((Symbol) call.callee()).name());
    }

    private static String nameOf(Instruction call) {
        return "@"
                + TRIMMINGS
                        .matcher(calleeOf(call).substring(TARGET_PREFIX.length()))
                        .replaceAll("");
    }
}
