package dev.irmill.x86.select;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Feature;
import dev.irmill.x86.plan.Source;
import dev.irmill.x86.rules.RuleBook;
import dev.irmill.x86.rules.RuleMatcher;
import dev.irmill.x86.settings.Subtarget;
import org.jspecify.annotations.Nullable;

/** Selects what the rules have a plan for: all operations on vectors, {@code llvm.x86.*}, and the scalar extensions. */
final class RuleSelector {
    /** Without any of these, no rule is for an ordinary scalar operation, and the rules need not even be read. */
    private static final long SCALAR_EXTENSIONS =
            Feature.SSE4_1.bit() | Feature.BMI.bit() | Feature.BMI2.bit() | Feature.LZCNT.bit() | Feature.MOVBE.bit();

    private final Selection selection;
    private final Values values;
    private final Addresses addresses;
    private final RuleMatcher matcher;

    RuleSelector(Selection selection, Values values, Addresses addresses) {
        this.selection = selection;
        this.values = values;
        this.addresses = addresses;
        matcher = matcherFor(selection);
    }

    /** It folds what only the root uses. */
    static RuleMatcher matcherFor(Selection selection) {
        return new RuleMatcher(selection.subtarget, value -> {
            if (!(value instanceof Instruction inner)) {
                return null;
            }
            if (inner.is(Opcode.LOAD)) {
                return selection.matchLoad(inner);
            }
            return inner.is(Opcode.PHI) || !Folding.isRemovable(inner) ? null : selection.match(inner, inner.opcode());
        });
    }

    static boolean involvesVectors(Instruction instruction) {
        return instruction.type().isVector()
                || (instruction.operandCount() > 0
                        && instruction.operand(0).type().isVector());
    }

    /** Whether only a rule can select an instruction. */
    static boolean isRequired(Instruction at) {
        return switch (at.opcode()) {
            case LOAD, STORE, VA_ARG, EXTRACT_VALUE, INSERT_VALUE -> false;
            case SELECT -> at.operand(0).type().isVector();
            case CALL ->
                at.intrinsic() != Intrinsic.NONE
                        && (involvesVectors(at) || takesMask(at) || RuleBook.isTargetIntrinsic(at));
            default -> involvesVectors(at);
        };
    }

    private static boolean takesMask(Instruction call) {
        return call.argumentCount() > 1 && call.operand(1).type().isVector();
    }

    /** Whether a rule may have a better way than the scalar selectors. */
    static boolean isWorthTrying(Instruction at, Subtarget subtarget) {
        if (at.is(Opcode.STORE) && at.metadata().get("nontemporal") != null) {
            return at.isSimpleAccess();
        }
        if ((subtarget.features() & SCALAR_EXTENSIONS) == 0) {
            return false;
        }
        return switch (at.opcode()) {
            case AND, XOR, SHL, LSHR, ASHR, FADD, FSUB, UITOFP, FPTOUI -> true;
            case STORE -> at.isSimpleAccess();
            case CALL -> at.intrinsic() != Intrinsic.NONE;
            default -> false;
        };
    }

    /** Null if the instruction is for another selector. */
    @Nullable
    Source plan(Instruction at) {
        boolean required = isRequired(at);
        Source plan = required || isWorthTrying(at, selection.subtarget) ? matcher.plan(at) : null;
        if (plan == null && required) {
            String what = at.opcode().isCall()
                    ? at.callee().toString()
                    : "'" + at.opcode().keyword() + "'";
            throw selection.unsupported(what + " of " + at.operand(0).type());
        }
        return plan;
    }

    /** Returns the result, or {@link Values#NONE} if there is none or it is in place already. */
    int emit(Instruction at, Source plan) {
        PlanEmitter emitter = new PlanEmitter(selection, values, addresses, plan);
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
            emit(call, flag.setter());
            return flag.condition();
        }
        return null;
    }
}
