package dev.irmill.x86.select;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.plan.Source;
import dev.irmill.x86.rules.Rule;
import dev.irmill.x86.rules.RuleBook;
import dev.irmill.x86.rules.RuleMatcher;
import org.jspecify.annotations.Nullable;

/** Selects what the rules have a plan for: all that computes a value from others, but for compares, divisions and x87. */
final class RuleSelector {
    final Conditions conditions;

    private final Selection selection;
    private final Values values;
    private final RuleMatcher matcher;
    private final PlanEmitter emitter;

    RuleSelector(
            Selection selection,
            Values values,
            Extensions extensions,
            Addresses addresses,
            Accesses accesses,
            X87Selector x87) {
        this.selection = selection;
        this.values = values;
        matcher = new RuleMatcher(selection.subtarget, this::inner);
        conditions = new Conditions(selection, values, accesses, x87, this);
        emitter = new PlanEmitter(selection, values, extensions, addresses, accesses, conditions);
    }

    /** What only the root uses may be folded. */
    private @Nullable Instruction inner(Value value) {
        if (!(value instanceof Instruction inner)) {
            return null;
        }
        if (inner.is(Opcode.LOAD)) {
            return selection.matchLoad(inner);
        }
        return (inner.is(Opcode.PHI) || !Folding.isRemovable(inner)) ? null : selection.match(inner, inner.opcode());
    }

    /** Null if the instruction is for another selector. */
    @Nullable
    Source plan(Instruction at) {
        Source plan = matcher.plan(at);
        if (plan == null && RuleBook.isForVectors(at)) {
            String what = at.opcode().isCall()
                    ? at.callee().toString()
                    : "'" + at.opcode().keyword() + "'";
            throw selection.unsupported(what + " of " + at.operand(0).type());
        }
        return plan;
    }

    /** Emits the last plan. Returns the result, or {@link Values#NONE} if there is none or it is in place already. */
    int emit(Instruction at, Source plan) {
        Rule rule = matcher.lastRule();
        if (rule != null) {
            selection.ruleWatcher.accept(rule);
        }
        emitter.begin(plan);
        if (!(plan instanceof Source.Fields)) {
            return emitter.register(plan);
        }
        int start = selection.out.position();
        int[] fields = plan.inputs().stream().mapToInt(emitter::register).toArray();
        for (int i = 0; i < fields.length; i++) {
            if (values.requestedPart(at, i) != Values.NONE) {
                selection.out.deliver(start, fields[i], values.requestedPart(at, i));
            }
        }
        return Values.NONE;
    }

    /** If a value is the 0 or 1 of a condition that one instruction sets: sets it, and returns the condition. */
    @Nullable
    Condition setFlags(Value value) {
        Instruction call = selection.match(value, Opcode.CALL);
        if (call == null || !RuleBook.isTargetIntrinsic(call) || !RuleBook.isPure(call)) {
            return null;
        }
        if (matcher.plan(call) instanceof Source.Flag flag) {
            emitter.insert(flag.setter());
            return flag.condition();
        }
        return null;
    }
}
