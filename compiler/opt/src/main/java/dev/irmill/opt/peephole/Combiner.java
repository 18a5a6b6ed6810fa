package dev.irmill.opt.peephole;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.access.AddressRewrites;
import dev.irmill.opt.peephole.access.MemoryRewrites;
import dev.irmill.opt.peephole.access.PointerArithmetic;
import dev.irmill.opt.peephole.arithmetic.FlagInference;
import dev.irmill.opt.peephole.arithmetic.LinearSums;
import dev.irmill.opt.peephole.arithmetic.Negation;
import dev.irmill.opt.peephole.bits.BitPermutations;
import dev.irmill.opt.peephole.bits.BitwiseTrees;
import dev.irmill.opt.peephole.bits.CastRewrites;
import dev.irmill.opt.peephole.bits.DemandedBits;
import dev.irmill.opt.peephole.bits.Inversion;
import dev.irmill.opt.peephole.bits.Resizing;
import dev.irmill.opt.peephole.call.CallRewrites;
import dev.irmill.opt.peephole.compare.CompareRewrites;
import dev.irmill.opt.peephole.condition.BooleanCases;
import dev.irmill.opt.peephole.condition.CompareLogic;
import dev.irmill.opt.peephole.condition.GuardedOperands;
import dev.irmill.opt.peephole.condition.SelectRewrites;
import dev.irmill.opt.peephole.control.BranchRewrites;
import dev.irmill.opt.peephole.control.OverChoices;
import dev.irmill.opt.peephole.control.PhiRewrites;
import dev.irmill.opt.peephole.fp.FloatRewrites;
import dev.irmill.opt.peephole.fp.StrictCalls;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import dev.irmill.opt.peephole.rules.RuleMatcher;
import dev.irmill.opt.peephole.vector.AggregateRewrites;
import dev.irmill.opt.peephole.vector.Blends;
import dev.irmill.opt.peephole.vector.DemandedLanes;
import dev.irmill.opt.peephole.vector.ExtractRewrites;
import dev.irmill.opt.peephole.vector.ShuffleRewrites;
import org.jspecify.annotations.Nullable;

/** The order in which the peepholes are tried on one instruction: the first that applies ends the visit. */
final class Combiner {
    private final Rewriter rewriter;
    private final InstructionSimplifier simplifier;
    private final RuleMatcher rules;
    private final DemandedBits demandedBits;
    private final BooleanCases booleanCases;
    private final BitwiseTrees trees = new BitwiseTrees();
    private final LinearSums sums = new LinearSums();
    private final StrictCalls strictCalls;
    private @Nullable String declinedRule;
    private @Nullable Instruction declinedAt;

    Combiner(Rewriter rewriter, InstructionSimplifier simplifier) {
        this.simplifier = simplifier;
        this.rewriter = rewriter;
        this.booleanCases = new BooleanCases(rewriter);
        this.demandedBits = new DemandedBits(rewriter);
        this.rules = new RuleMatcher(rewriter.facts());
        this.strictCalls = new StrictCalls(rewriter, simplifier.floats().constrainedCalls());
    }

    StrictCalls strictCalls() {
        return strictCalls;
    }

    @Nullable
    Value simplify(Instruction instruction) {
        if (StrictCalls.isOne(instruction)) {
            return strictCalls.simplify(instruction);
        }
        return simplifier.simplify(instruction, rewriter);
    }

    @Nullable
    Value combine(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode == Opcode.STORE || opcode.isTerminator()) {
            return byOpcode(instruction);
        }
        if (StrictCalls.isOne(instruction)) {
            return strictCalls.combine(instruction);
        }
        Operands.putConstantOnTheRight(instruction, rewriter);
        Value result = simplify(instruction);
        if (result != null) {
            return result;
        }
        result = FloatRewrites.applies(instruction)
                ? simplifier.floats().combine(instruction, rewriter.builder(), rewriter)
                : null;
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
        if (result == null && instruction.type().isVector() && Forms.isLanewise(instruction)) {
            result = ShuffleRewrites.hoistAboveShuffles(instruction, rewriter);
        }
        return result != null ? result : FlagInference.combine(instruction, rewriter);
    }

    private static boolean isPureIntrinsic(Instruction call) {
        return call.intrinsic().effect() == Intrinsic.Effect.PURE && call.argumentCount() > 0;
    }

    private @Nullable Value byRule(Instruction instruction) {
        Value result = rules.combine(instruction, rewriter.builder(), rewriter);
        String declined = rules.takeDeclined();
        if (result != null) {
            return result;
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
            case ADD, SUB, MUL, SHL -> arithmetic(instruction);
            case AND, OR, XOR -> bitwise(instruction);
            case UREM -> remainderByPowerOfTwo(instruction);
            case LSHR, ASHR -> demandedBits.combine(instruction);
            case TRUNC -> {
                Value reduced = demandedBits.combine(instruction);
                yield reduced != null ? reduced : Resizing.combine(instruction, rewriter);
            }
            case ICMP -> {
                Value result = booleanCases.combine(instruction);
                result = result != null ? result : CompareRewrites.combine(instruction, rewriter);
                yield result != null ? result : demandedBits.combine(instruction);
            }
            case SELECT -> {
                Value result = booleanCases.combine(instruction);
                yield result != null ? result : SelectRewrites.combine(instruction, rewriter);
            }
            case BITCAST -> CastRewrites.combineBitcast(instruction, rewriter);
            case FREEZE -> CastRewrites.combineFreeze(instruction, rewriter);
            case PTRTOINT -> PointerArithmetic.combineToInteger(instruction, rewriter);
            case EXTRACT_VALUE -> AggregateRewrites.combineExtract(instruction, rewriter);
            case INSERT_VALUE -> AggregateRewrites.combineInsert(instruction, rewriter);
            case EXTRACT_ELEMENT, INSERT_ELEMENT, SHUFFLE_VECTOR -> laneMove(instruction);
            case GEP -> AddressRewrites.combine(instruction, rewriter);
            case LOAD -> MemoryRewrites.combineLoad(instruction, rewriter);
            case STORE -> MemoryRewrites.combineStore(instruction, rewriter);
            case CALL -> CallRewrites.combine(instruction, rewriter);
            case PHI -> PhiRewrites.combine(instruction, rewriter);
            case COND_BR, SWITCH, UNREACHABLE -> BranchRewrites.combine(instruction, rewriter);
            default -> null;
        };
    }

    private @Nullable Value arithmetic(Instruction instruction) {
        Value result = rewriter.fired(Rewrite.COLLECT_TERMS, sums.combine(instruction, rewriter.builder()));
        if (instruction.opcode() == Opcode.SUB) {
            result = result != null ? result : PointerArithmetic.combineDifference(instruction, rewriter);
            result = result != null ? result : Negation.combine(instruction, rewriter);
            result = result != null ? result : Inversion.combine(instruction, rewriter);
        }
        return result != null ? result : demandedBits.combine(instruction);
    }

    private @Nullable Value bitwise(Instruction instruction) {
        Value result = rewriter.fired(Rewrite.MINIMIZE_BITWISE, trees.combine(instruction, rewriter.builder()));
        if (Forms.isBoolean(instruction)) {
            result = result != null ? result : CompareLogic.combine(instruction, rewriter);
            result = result != null ? result : booleanCases.combine(instruction);
            result = result != null ? result : GuardedOperands.combine(instruction, rewriter);
        }
        if (instruction.opcode() == Opcode.XOR) {
            result = result != null ? result : Inversion.combine(instruction, rewriter);
            result = result != null
                    ? result
                    : rewriter.fired(Rewrite.COLLECT_TERMS, sums.combine(instruction, rewriter.builder()));
        } else if (instruction.opcode() == Opcode.OR) {
            result = result != null ? result : BitPermutations.combine(instruction, rewriter);
        }
        return result != null ? result : demandedBits.combine(instruction);
    }

    private @Nullable Value laneMove(Instruction instruction) {
        Value result = instruction.opcode() == Opcode.EXTRACT_ELEMENT
                ? ExtractRewrites.combine(instruction, rewriter)
                : ShuffleRewrites.combine(instruction, rewriter);
        if (result == null && instruction.opcode() == Opcode.SHUFFLE_VECTOR) {
            result = Blends.combine(instruction, rewriter);
        }
        return result != null ? result : DemandedLanes.combine(instruction, rewriter);
    }

    /** The one rewrite of arithmetic that adds an instruction, since a division takes as long as twenty. */
    private @Nullable Value remainderByPowerOfTwo(Instruction remainder) {
        if (!rewriter.facts().isPowerOfTwo(remainder.operand(1), true)) {
            return null;
        }
        IrBuilder builder = rewriter.builder();
        Value mask = builder.binary(Opcode.ADD, remainder.operand(1), -1);
        return rewriter.fired(Rewrite.UREM_BY_POW2, builder.binary(Opcode.AND, remainder.operand(0), mask));
    }
}
