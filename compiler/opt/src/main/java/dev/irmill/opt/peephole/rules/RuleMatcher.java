package dev.irmill.opt.peephole.rules;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.pass.Reporter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Applies the declared rules to instructions whose constant operand, if they commute, stands on the right.
 *
 * <p>A rule that makes instructions fires only if at least as many become unused, so none lengthens the code. A matcher
 * serves one thread, and holds one match at a time.
 */
public final class RuleMatcher {
    private final Bindings bindings;
    private @Nullable String declined;

    public RuleMatcher(ValueFacts facts) {
        bindings = new Bindings(facts);
    }

    /** A constant or an existing value that can replace the instruction, which need not be in a block. */
    public @Nullable Value simplify(Instruction root, Reporter reporter) {
        Rule rule = chapterOf(root).simplifying().find(root, this);
        if (rule == null) {
            return null;
        }
        return reporter.fired(rule, ResultBuilder.leaf(rule.result, root.type(), bindings));
    }

    /** A replacement for the instruction, made with the builder. */
    public @Nullable Value combine(Instruction root, IrBuilder builder, Reporter reporter) {
        Rule rule = chapterOf(root).combining().find(root, this);
        if (rule == null) {
            return null;
        }
        return reporter.fired(rule, build(rule, builder));
    }

    private static RuleBook.Chapter chapterOf(Instruction root) {
        return RuleBook.DECLARED.chapter(Operator.keyOf(root));
    }

    /** The name of a rule that matched since the last call, but was declined because an operand has other uses. */
    public @Nullable String takeDeclined() {
        String name = declined;
        declined = null;
        return name;
    }

    /** The names of all declared rules. This parses every one. */
    public static List<String> ruleNames() {
        Prelude prelude = RuleBook.DECLARED.prelude();
        return RuleBook.DECLARED.declarations().stream()
                .flatMap(declaration -> declaration.expand(prelude).stream())
                .map(text -> RuleParser.parse(text, prelude).name)
                .toList();
    }

    Value build(Rule rule, IrBuilder builder) {
        return new ResultBuilder(bindings, builder, rule.sharedFlags(bindings))
                .build(rule.result, bindings.get(0).type());
    }

    boolean accepts(Variant variant, Instruction root) {
        if (!matches(variant, root)) {
            return false;
        }
        if (variant.rule().paysOff(bindings)) {
            return true;
        }
        declined = variant.rule().name;
        return false;
    }

    /** Whether the pattern fits and the guard holds. */
    boolean matches(Variant variant, Instruction root) {
        Variant.Step[] steps = variant.steps();
        if (!root.has(steps[0].flags())) {
            return false;
        }
        bindings.set(0, root);
        for (int i = 1; i < steps.length; i++) {
            Variant.Step step = steps[i];
            Value value = ((Instruction) bindings.get(step.user())).operand(step.operand());
            if (!passes(step, value)) {
                return false;
            }
            bindings.set(step.slot(), value);
        }
        Rule rule = variant.rule();
        if (!hasPlainTypes(rule)) {
            return false;
        }
        bindings.complete(rule.slotCount);
        return rule.guard == null || bindings.holdsInEveryLane(rule.guard);
    }

    private boolean passes(Variant.Step step, Value value) {
        return switch (step.kind()) {
            case OPERATION ->
                value instanceof Instruction instruction
                        && Operator.keyOf(instruction) == step.detail()
                        && instruction.has(step.flags());
            case BIND -> true;
            case SAME -> value == bindings.get(step.slot());
            case NUMBER -> value instanceof Constant && Shapes.isIn(Shapes.of(value), step.detail());
            case REAL ->
                value instanceof Constant
                        && FloatValue.supports(value.type())
                        && value == ResultBuilder.real(step.real(), value.type());
        };
    }

    /** Rules are checked lane by lane on numbers: not on compared pointers, nor one condition for a whole vector. */
    private boolean hasPlainTypes(Rule rule) {
        for (int i = 0; i < rule.operations.size(); i++) {
            Instruction instruction =
                    (Instruction) bindings.get(rule.operations.get(i).slot());
            Type first = instruction.operand(0).type();
            if (first.scalar().isPointer()
                    || (first.scalar().isFloat() && !FloatValue.supports(first))
                    || first.isVector() != instruction.type().isVector()) {
                return false;
            }
        }
        return true;
    }
}
