package dev.irmill.x86.rules;

import dev.irmill.codegen.legalize.StrictFloat;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Feature;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.plan.LanePlanner;
import dev.irmill.x86.plan.Planner;
import dev.irmill.x86.plan.ShufflePlanner;
import dev.irmill.x86.plan.Source;
import dev.irmill.x86.plan.Source.Given;
import dev.irmill.x86.plan.Source.Step;
import dev.irmill.x86.settings.Subtarget;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the first rule whose pattern an instruction has, and whose instructions the function may use. */
public final class RuleMatcher {
    static final String CONTRACT = ".contract";

    /** The packed instructions whose mask has a bit for each lane of the whole destination. */
    private static final Pattern WRITING_ALL_LANES =
            Pattern.compile("(?!.*(?:cvt|mov|compress|expand))v(?:p.*|.*p[sd])");

    /** Says which operands may become part of the root's code. */
    public interface Scope {
        /** The value as an instruction that need not be computed by itself; or null. */
        @Nullable
        Instruction inner(Value value);
    }

    /** A rule that applies, and what it gives. */
    public record Match(Rule rule, Source plan) {}

    private final Planner planner;
    private final long features;
    private final Scope scope;
    private final List<String> names = new ArrayList<>();
    private final List<Value> values = new ArrayList<>();

    public RuleMatcher(Subtarget subtarget, Scope scope) {
        planner = new Planner(subtarget);
        features = subtarget.features();
        this.scope = scope;
    }

    /** Null if there is no way to select the instruction. All its types must be legal. */
    public @Nullable Source plan(Instruction root) {
        Source masked = underMask(root);
        Match match = masked == null ? match(root) : null;
        if (masked != null || match != null) {
            return match == null ? masked : match.plan();
        }
        if (root.operandCount() == 0 || Source.shapeOf(root.operand(0).type()) == Shape.K) {
            return root.is(Opcode.SHUFFLE_VECTOR) && ShufflePlanner.keepsLowLanes(root)
                    ? new Given(root.operand(0))
                    : null;
        }
        return switch (root.opcode()) {
            case SHUFFLE_VECTOR -> ShufflePlanner.plan(planner, root);
            case EXTRACT_ELEMENT, INSERT_ELEMENT -> LanePlanner.plan(planner, root);
            default -> null;
        };
    }

    public @Nullable Match match(Instruction root) {
        boolean splat = root.is(Opcode.SHUFFLE_VECTOR) && splatted(root) != null;
        for (Rule rule : RuleBook.rulesFor(splat ? "splat" : RuleBook.operatorOf(root))) {
            forgetFrom(0);
            if ((rule.features() & ~features) != 0 || !matchesRoot(rule.pattern(), root) || !guardsHold(rule, root)) {
                continue;
            }
            Source plan = new RuleResult(planner, root, this::valueOf).of(rule);
            if (plan != null && (!StrictFloat.isStrict(root) || root.is(Opcode.STORE) || isExact(root, plan))) {
                return new Match(rule, plan);
            }
        }
        return null;
    }

    /** Whether the plan raises only the root's exceptions: it is one instruction, with no lanes to spare. */
    private static boolean isExact(Instruction root, Source plan) {
        Type input = root.operand(0).type();
        boolean full = !input.isVector() || VectorFacts.fills(input) || VectorFacts.fills(root.type());
        return full && plan.cost() == 1;
    }

    /** An instruction whose lanes a mask chooses, or a compare that a mask narrows, takes the mask itself. */
    private @Nullable Source underMask(Instruction root) {
        if (root.operandCount() < 2 || Source.shapeOf(root.operand(0).type()) != Shape.K) {
            return null;
        }
        if (root.is(Opcode.SELECT) && root.type().scalarBits() > 1) {
            return underMask(root.operand(1), root.operand(0), new Given(root.operand(2)));
        }
        if (!root.is(Opcode.AND)) {
            return null;
        }
        Source right = underMask(root.operand(1), root.operand(0), null);
        return right != null ? right : underMask(root.operand(0), root.operand(1), null);
    }

    private @Nullable Source underMask(Value value, Value mask, @Nullable Source otherwise) {
        Instruction inner = foldable(value);
        if (inner == null || !isLaneWise(inner) || !planner.has(Feature.AVX512F)) {
            return null;
        }
        // A compare that has no rule stands for the signs of a wide mask.
        if (mask instanceof Instruction compare && compare.opcode().isCompare() && match(compare) == null) {
            return null;
        }
        Match match = match(inner);
        // The lanes of a longer plan's last instruction need not be those of the IR.
        if (match == null || !(match.plan() instanceof Step step) || step.cost() != 1) {
            return null;
        }
        boolean laneWise = !RuleBook.isTargetIntrinsic(inner)
                || WRITING_ALL_LANES.matcher(step.row().mnemonic()).matches();
        return laneWise ? planner.masked(step, new Given(mask), otherwise) : null;
    }

    /** The instructions for logic have lanes of their own, and those that move lanes may have too. */
    private static boolean isLaneWise(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        return opcode.isCall()
                || opcode.isCompare()
                || (opcode.isBinary() && !opcode.isBitwise())
                || (opcode.isCast() && opcode != Opcode.BITCAST);
    }

    private @Nullable Instruction foldable(Value value) {
        Instruction inner = scope.inner(value);
        return inner == null || StrictFloat.isStrict(inner) ? null : inner;
    }

    /** The scalar that a shuffle puts into all its lanes; or null. */
    private @Nullable Value splatted(Instruction shuffle) {
        Instruction insertion = scope.inner(shuffle.operand(0));
        boolean splat = insertion != null
                && insertion.is(Opcode.INSERT_ELEMENT)
                && insertion.operand(2) instanceof ConstantInt lane
                && lane.isZero()
                && ((Constant) shuffle.operand(2)).isZero();
        return insertion != null && splat ? insertion.operand(1) : null;
    }

    // Patterns

    private boolean matchesRoot(Term pattern, Instruction root) {
        return !pattern.isList() || (hasType(root.type(), pattern.type()) && matchesOperands(pattern, root));
    }

    private boolean matches(Term term, Value value) {
        if (!hasType(value.type(), term.type())) {
            return false;
        }
        if (term.isList()) {
            Instruction inner = foldable(value);
            String wanted = term.word().equals("not") ? "xor" : term.operator();
            return inner != null
                    && RuleBook.operatorOf(inner).equals(wanted)
                    && (term.name().isEmpty() || bind(term.name(), value))
                    && matchesOperands(term, inner);
        }
        if (term.isNumber()) {
            return isNumber(value, term.number());
        }
        return (!term.isCapital() || VectorFacts.numberOf(value) != null) && bind(term.word(), value);
    }

    private static boolean isNumber(Value value, long number) {
        if (number == 0) {
            return value instanceof Constant constant && constant.isZero();
        }
        ConstantInt known = VectorFacts.numberOf(value);
        return known != null && (known.signed() == number || known.unsigned() == number);
    }

    private boolean matchesOperands(Term term, Instruction instruction) {
        if (term.word().endsWith(CONTRACT) && (!instruction.has(Flags.CONTRACT) || StrictFloat.isStrict(instruction))) {
            return false;
        }
        if (term.word().equals("splat")) {
            return matches(term.operand(0), Objects.requireNonNull(splatted(instruction)));
        }
        if (term.word().equals("not")) {
            return isNumber(instruction.operand(1), -1) && matches(term.operand(0), instruction.operand(0));
        }
        int count = instruction.opcode().isCall() ? instruction.argumentCount() : instruction.operandCount();
        int wanted = term.operands().size();
        if (count != wanted && (count != wanted - 1 || !term.operand(count).isOptional())) {
            return false;
        }
        return matchesInOrder(term, instruction, count, 0)
                || (instruction.opcode().isCommutative() && matchesInOrder(term, instruction, count, 1));
    }

    /** With {@code swap} 1, the two operands change places. */
    private boolean matchesInOrder(Term term, Instruction instruction, int count, int swap) {
        int bound = names.size();
        for (int i = 0; i < count; i++) {
            if (!matches(term.operand(i), instruction.operand(i ^ swap))) {
                forgetFrom(bound);
                return false;
            }
        }
        return true;
    }

    /** A type is that of a scalar, as {@code i32}, or of a vector's lanes, as {@code vi32}. Pointers count as {@code i64}. */
    private static boolean hasType(Type type, String wanted) {
        boolean mask = type.isVector() && type.scalarBits() == 1;
        return switch (wanted) {
            case "" -> true;
            case "v" -> type.isVector() && !mask;
            case "mask" -> mask && type.elementCount() <= Short.SIZE;
            case "longmask" -> mask && type.elementCount() > Short.SIZE;
            default -> {
                int start = wanted.startsWith("v") ? 1 : 0;
                yield type.isVector() == (start == 1)
                        && type.scalar().isFloat() == (wanted.charAt(start) == 'f')
                        && Source.laneBits(type) == Integer.parseInt(wanted, start + 1, wanted.length(), 10);
            }
        };
    }

    private boolean guardsHold(Rule rule, Instruction root) {
        for (Term guard : rule.guards()) {
            Value subject = guard.isList() ? valueOf(guard.operand(0).word()) : root;
            if (!VectorFacts.holds(guard.word(), Objects.requireNonNull(subject))) {
                return false;
            }
        }
        return true;
    }

    private boolean bind(String word, Value value) {
        String name = word.endsWith("?") ? word.substring(0, word.length() - 1) : word;
        Value known = valueOf(name);
        names.add(name);
        values.add(value);
        return known == null || known == value;
    }

    private @Nullable Value valueOf(String name) {
        int index = names.indexOf(name);
        return index < 0 ? null : values.get(index);
    }

    private void forgetFrom(int count) {
        names.subList(count, names.size()).clear();
        values.subList(count, values.size()).clear();
    }
}
