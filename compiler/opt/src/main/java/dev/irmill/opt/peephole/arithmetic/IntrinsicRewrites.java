package dev.irmill.opt.peephole.arithmetic;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.IntTransfer;
import dev.irmill.opt.analysis.Orderings;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import dev.irmill.opt.peephole.rewriter.Simplifier;
import org.jspecify.annotations.Nullable;

/** Integer intrinsics whose behavior the facts of their operands settle. */
public final class IntrinsicRewrites {
    private IntrinsicRewrites() {}

    /** The predicate under which a minimum or maximum gives its first operand; null for other intrinsics. */
    public static @Nullable Predicate winsBy(Intrinsic intrinsic) {
        return switch (intrinsic) {
            case UMIN -> Predicate.ULE;
            case UMAX -> Predicate.UGE;
            case SMIN -> Predicate.SLE;
            case SMAX -> Predicate.SGE;
            default -> null;
        };
    }

    public static @Nullable Value simplify(Instruction call, Simplifier simplifier) {
        Intrinsic intrinsic = call.intrinsic();
        boolean product = intrinsic == Intrinsic.UMUL_WITH_OVERFLOW || intrinsic == Intrinsic.SMUL_WITH_OVERFLOW;
        if (product && Forms.isZero(call.operand(1))) {
            return simplifier.fired(Rewrite.CHECKED_MUL_ZERO, call.type().zero());
        }
        Predicate wins = winsBy(intrinsic);
        if (wins == null && intrinsic != Intrinsic.UCMP && intrinsic != Intrinsic.SCMP) {
            return null;
        }
        boolean signed = wins == null ? intrinsic == Intrinsic.SCMP : wins.isSigned();
        int outcomes = Orderings.outcomes(call.operand(0), call.operand(1), signed, simplifier.facts());
        if (wins == null) {
            long sign = outcomes == Predicate.LESS ? -1 : outcomes == Predicate.GREATER ? 1 : 0;
            return Integer.bitCount(outcomes) == 1
                    ? simplifier.fired(Rewrite.ORDER_KNOWN, Constants.integer(call.type(), sign))
                    : null;
        }
        if (Truth.ofOutcomes(wins, outcomes) == Truth.TRUE) {
            return simplifier.fired(Rewrite.ORDER_KNOWN, call.operand(0));
        }
        return Truth.ofOutcomes(wins.swapped(), outcomes) == Truth.TRUE
                ? simplifier.fired(Rewrite.ORDER_KNOWN, call.operand(1))
                : null;
    }

    /** {@code min(x, y) < z} is {@code x < z || y < z}, which shrinks if either half is known. */
    public static @Nullable Value combineCompare(Instruction compare, Rewriter rewriter) {
        for (int side = 0; side < 2 && !compare.predicate().isEquality(); side++) {
            Instruction call = Forms.as(compare.operand(side), Opcode.CALL);
            Predicate wins = call == null ? null : winsBy(call.intrinsic());
            Predicate predicate =
                    side == 0 ? compare.predicate() : compare.predicate().swapped();
            if (call == null || wins == null || wins.isSigned() != predicate.isSigned()) {
                continue;
            }
            boolean disjunction = (wins.outcomes() & predicate.outcomes() & ~Predicate.EQUAL) != 0;
            Value bound = compare.operand(1 - side);
            for (int i = 0; i < 2; i++) {
                Instruction half = Instructions.compare(predicate, call.operand(i), bound);
                ConstantInt known =
                        rewriter.simplifier().imagine(half) instanceof Constant answer ? Forms.integer(answer) : null;
                if (known != null) {
                    Value result = known.isZero() != disjunction
                            ? Constants.integer(compare.type(), known.signed())
                            : rewriter.builder().compare(predicate, call.operand(1 - i), bound);
                    return rewriter.fired(Rewrite.COMPARE_EXTREMUM, result);
                }
            }
        }
        return null;
    }

    private static @Nullable Opcode arithmeticOf(Intrinsic intrinsic) {
        return switch (intrinsic) {
            case UADD_SAT, SADD_SAT, UADD_WITH_OVERFLOW, SADD_WITH_OVERFLOW -> Opcode.ADD;
            case USUB_SAT, SSUB_SAT, USUB_WITH_OVERFLOW, SSUB_WITH_OVERFLOW -> Opcode.SUB;
            case UMUL_WITH_OVERFLOW, SMUL_WITH_OVERFLOW -> Opcode.MUL;
            case USHL_SAT, SSHL_SAT -> Opcode.SHL;
            default -> null;
        };
    }

    private static int wrapFlagOf(Intrinsic intrinsic) {
        return intrinsic.name().charAt(0) == 'S' ? Flags.NSW : Flags.NUW;
    }

    private static boolean cannotOverflow(Instruction call, Opcode opcode, ValueFacts facts) {
        Value left = call.operand(0);
        Value right = call.operand(1);
        int flag = wrapFlagOf(call.intrinsic());
        if (opcode == Opcode.SUB
                && (left == right
                        || (flag == Flags.NUW && Orderings.decide(Predicate.UGE, left, right, facts) == Truth.TRUE))) {
            return true;
        }
        return ValueFacts.tracks(left.type())
                && (IntTransfer.provenFlags(opcode, facts.of(left), facts.of(right)) & flag) != 0;
    }

    /** Saturating arithmetic that never saturates. */
    public static @Nullable Value combine(Instruction call, Rewriter rewriter) {
        Opcode opcode = arithmeticOf(call.intrinsic());
        if (opcode == null || call.type().isAggregate() || !cannotOverflow(call, opcode, rewriter.facts())) {
            return null;
        }
        return rewriter.fired(
                Rewrite.NEVER_SATURATES,
                rewriter.builder().binary(opcode, call.operand(0), call.operand(1), wrapFlagOf(call.intrinsic())));
    }

    /** One half of checked arithmetic, where the other is unused or the check cannot fail. */
    public static @Nullable Value combineExtract(Instruction extract, Instruction call, Rewriter rewriter) {
        Opcode opcode = arithmeticOf(call.intrinsic());
        if (opcode == null) {
            return null;
        }
        IrBuilder builder = rewriter.builder();
        Value left = call.operand(0);
        Value right = call.operand(1);
        boolean safe = cannotOverflow(call, opcode, rewriter.facts());
        if (extract.indices().get(0) == 0) {
            return safe || call.hasOneUse()
                    ? rewriter.fired(Rewrite.UNCHECKED_ARITHMETIC, builder.binary(opcode, left, right))
                    : null;
        }
        if (safe) {
            return rewriter.fired(Rewrite.NEVER_OVERFLOWS, extract.type().zero());
        }
        if (!call.hasOneUse() || wrapFlagOf(call.intrinsic()) == Flags.NSW) {
            return null;
        }
        if (opcode == Opcode.SUB) {
            return rewriter.fired(Rewrite.OVERFLOW_AS_COMPARE, builder.compare(Predicate.ULT, left, right));
        }
        if (Forms.integer(right) == null || Forms.isZero(right)) {
            return null;
        }
        Value limit = opcode == Opcode.ADD
                ? builder.not(right)
                : builder.binary(Opcode.UDIV, Constants.integer(left.type(), -1), right);
        return rewriter.fired(Rewrite.OVERFLOW_AS_COMPARE, builder.compare(Predicate.UGT, left, limit));
    }
}
