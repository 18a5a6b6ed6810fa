package dev.irmill.x86.rules;

import dev.irmill.codegen.legalize.StrictFloat;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Subtarget;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.plan.LanePlanner;
import dev.irmill.x86.plan.Planner;
import dev.irmill.x86.plan.ShufflePlanner;
import dev.irmill.x86.plan.Source;
import dev.irmill.x86.plan.Source.Given;
import dev.irmill.x86.plan.Source.Step;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the first rule whose pattern an instruction has, and whose instructions the function may use. */
public final class RuleMatcher {
    /** The packed instructions whose mask has a bit for each lane of the whole destination. */
    private static final String WRITING_ALL_LANES = "(?!.*(?:cvt|mov|compress|expand))v(?:p.*|.*p[sd])";

    /** Says which operands may become part of the root's code. */
    public interface Scope {
        /** The value as an instruction that need not be computed by itself; or null. */
        @Nullable
        Instruction inner(Value value);
    }

    private final Planner planner;
    private final Subtarget subtarget;
    private final Scope scope;
    private final @Nullable Value[] slots = new Value[Rule.MOST_SLOTS];
    private final PlanBuilder builder;
    private @Nullable Rule lastRule;

    public RuleMatcher(Subtarget subtarget, Scope scope) {
        this.subtarget = subtarget;
        this.scope = scope;
        planner = new Planner(subtarget);
        builder = new PlanBuilder(planner, slots);
    }

    /** Null if no rule selects the instruction, and it moves no lanes. All its types must be legal. */
    public @Nullable Source plan(Instruction root) {
        boolean vectors = RuleBook.isForVectors(root);
        Source masked = vectors ? underMask(root) : null;
        if (masked != null) {
            return masked;
        }
        Source plan = match(root, vectors);
        if (plan != null) {
            return plan;
        }
        return vectors ? moveLanes(root) : null;
    }

    /** The rule that gave the last plan; null if that only moves lanes. */
    public @Nullable Rule lastRule() {
        return lastRule;
    }

    private @Nullable Source moveLanes(Instruction root) {
        lastRule = null;
        if (Source.shapeOf(root.operand(0).type()) == Shape.K) {
            boolean resizes = root.is(Opcode.SHUFFLE_VECTOR) && ShufflePlanner.keepsLowLanes(root);
            return resizes ? new Given(root.operand(0)) : null;
        }
        return switch (root.opcode()) {
            case SHUFFLE_VECTOR -> ShufflePlanner.plan(planner, root);
            case EXTRACT_ELEMENT, INSERT_ELEMENT -> LanePlanner.plan(planner, root);
            default -> null;
        };
    }

    private @Nullable Source match(Instruction root) {
        return match(root, RuleBook.isForVectors(root));
    }

    private @Nullable Source match(Instruction root, boolean vectors) {
        if (RuleBook.isTargetIntrinsic(root)) {
            return firstOf(RuleBook.forTargetIntrinsic(root), root);
        }
        boolean splat = root.is(Opcode.SHUFFLE_VECTOR) && splatted(root) != null;
        int operator = splat ? Operators.SPLAT : Operators.of(root);
        if (vectors || RuleBook.mayGainFromExtensions(root, subtarget)) {
            Source plan = firstOf(RuleBook.extended(operator), root);
            if (plan != null && (!StrictFloat.isStrict(root) || isExact(root, plan))) {
                return plan;
            }
        }
        return vectors ? null : firstOf(RuleBook.base(operator), root);
    }

    private @Nullable Source firstOf(Rule[] rules, Instruction root) {
        int type = rules.length == 0 ? 0 : TypeSets.of(root.type());
        for (Rule rule : rules) {
            Template pattern = rule.pattern;
            boolean applies = (pattern.types() & type) != 0
                    && (rule.features & ~subtarget.features()) == 0
                    && (pattern.kind() == Template.Kind.CALL || matchesOperands(pattern, root))
                    && guardsHold(rule, root);
            Source plan = applies ? builder.build(rule, root) : null;
            if (plan != null) {
                lastRule = rule;
                return plan;
            }
        }
        return null;
    }

    /** Whether the plan raises only the root's exceptions: it is one instruction, with no lanes to spare. */
    private static boolean isExact(Instruction root, Source plan) {
        Type input = root.operand(0).type();
        boolean full = !input.isVector() || Guard.fills(input) || Guard.fills(root.type());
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
        // The lanes of a longer plan's last instruction need not be those of the IR.
        if (!(match(inner) instanceof Step step) || step.cost() != 1) {
            return null;
        }
        boolean laneWise =
                !RuleBook.isTargetIntrinsic(inner) || step.row().mnemonic().matches(WRITING_ALL_LANES);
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

    private boolean matches(Template pattern, Value value) {
        if (pattern.types() != TypeSets.ANY && (pattern.types() & TypeSets.of(value.type())) == 0) {
            return false;
        }
        boolean matches = switch (pattern.kind()) {
            case VARIABLE, CALL -> true;
            case REPEATED -> slots[pattern.slot()] == value;
            case CONSTANT -> Guard.numberOf(value) != null;
            case NUMBER -> isNumber(value, pattern.number());
            case OPERATION -> matchesInner(pattern, value);
        };
        Guard guard = pattern.guard();
        if (!matches || (guard != null && !guard.holds(value, scope))) {
            return false;
        }
        if (pattern.slot() != Template.NO_SLOT) {
            slots[pattern.slot()] = value;
        }
        return true;
    }

    private boolean matchesInner(Template pattern, Value value) {
        return value instanceof Instruction inner
                && Operators.of(inner) == pattern.operator()
                && (pattern.shared() ? !StrictFloat.isStrict(inner) : foldable(inner) != null)
                && matchesOperands(pattern, inner);
    }

    private static boolean isNumber(Value value, long number) {
        if (number == 0) {
            return value instanceof Constant constant && constant.isZero();
        }
        ConstantInt known = Guard.numberOf(value);
        return known != null && (known.signed() == number || known.unsigned() == number);
    }

    private boolean matchesOperands(Template pattern, Instruction instruction) {
        Template[] operands = pattern.operands();
        if (pattern.flags() != 0 && (!instruction.has(pattern.flags()) || StrictFloat.isStrict(instruction))) {
            return false;
        }
        if (pattern.operator() == Operators.SPLAT) {
            return matches(operands[0], Objects.requireNonNull(splatted(instruction)));
        }
        int count = instruction.opcode().isCall() ? instruction.argumentCount() : instruction.operandCount();
        if (count == operands.length - 1 && operands[count].optional()) {
            slots[operands[count].slot()] = null;
        } else if (count != operands.length) {
            return false;
        }
        return matchesInOrder(operands, instruction, count, 0)
                || (instruction.opcode().isCommutative() && matchesInOrder(operands, instruction, count, 1));
    }

    /** With {@code swap} 1, the two operands change places. */
    private boolean matchesInOrder(Template[] operands, Instruction instruction, int count, int swap) {
        for (int i = 0; i < count; i++) {
            if (!matches(operands[i], instruction.operand(i ^ swap))) {
                return false;
            }
        }
        return true;
    }

    private boolean guardsHold(Rule rule, Instruction root) {
        for (Rule.Condition condition : rule.conditions) {
            Value subject = condition.slot() == Template.NO_SLOT ? root : slots[condition.slot()];
            if (!condition.guard().holds(Objects.requireNonNull(subject), scope)) {
                return false;
            }
        }
        return true;
    }
}
