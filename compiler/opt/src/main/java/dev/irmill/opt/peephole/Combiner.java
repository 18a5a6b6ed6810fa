package dev.irmill.opt.peephole;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.peephole.rules.RuleMatcher;
import org.jspecify.annotations.Nullable;

/** The order in which the peepholes are tried on one instruction: the first that applies ends the visit. */
final class Combiner {
    private final Rewriter rewriter;
    private final RuleMatcher rules;
    private @Nullable String declinedRule;
    private @Nullable Instruction declinedAt;

    Combiner(Rewriter rewriter) {
        this.rewriter = rewriter;
        this.rules = new RuleMatcher(rewriter.facts());
    }

    @Nullable
    Value simplify(Instruction instruction) {
        Simplifier simplifier = rewriter.simplifier();
        Value simpler = simplifier.simplify(instruction);
        return simpler == null ? null : rewriter.fired(simplifier.lastRule(), simpler);
    }

    @Nullable
    Value combine(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode == Opcode.STORE || opcode.isTerminator()) {
            return byOpcode(instruction);
        }
        Operands.putConstantOnTheRight(instruction, rewriter);
        Value result = simplify(instruction);
        if (result != null) {
            return result;
        }
        if (!Forms.isLanewise(instruction) && !(opcode == Opcode.CALL && isPureIntrinsic(instruction))) {
            return byOpcode(instruction);
        }
        result = instruction.type().isVector() ? Operands.defineLanes(instruction, rewriter) : null;
        result = result != null ? result : byRule(instruction);
        result = result != null ? result : byOpcode(instruction);
        result = result != null ? result : OverChoices.combine(instruction, rewriter);
        return result != null ? result : FlagInference.combine(instruction, rewriter);
    }

    private static boolean isPureIntrinsic(Instruction call) {
        return call.intrinsic().effect() == Intrinsic.Effect.PURE && call.argumentCount() > 0;
    }

    private @Nullable Value byRule(Instruction instruction) {
        Value result = rules.combine(instruction, rewriter.builder());
        String declined = rules.takeDeclined();
        if (result != null) {
            return rewriter.fired(rules.lastRule(), result);
        }
        if (declined != null && (declinedAt == null || declinedAt.isErased())) {
            declinedRule = declined;
            declinedAt = instruction;
        }
        return null;
    }

    /** Remarks on the first rule that other uses kept from firing. One for a run keeps the log small. */
    void reportNearMiss() {
        if (declinedRule != null && declinedAt != null && !declinedAt.isErased()) {
            rewriter.context().missed(declinedAt, declinedRule, () -> "an operand has other uses and would stay");
        }
    }

    private @Nullable Value byOpcode(Instruction instruction) {
        return switch (instruction.opcode()) {
            case GEP -> AddressRewrites.combine(instruction, rewriter);
            case LOAD -> MemoryRewrites.combineLoad(instruction, rewriter);
            case STORE -> MemoryRewrites.combineStore(instruction, rewriter);
            case CALL -> CallRewrites.combine(instruction, rewriter);
            case PHI -> PhiRewrites.combine(instruction, rewriter);
            case COND_BR, SWITCH, UNREACHABLE -> BranchRewrites.combine(instruction, rewriter);
            default -> null;
        };
    }
}
