package dev.irmill.opt.analysis;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;

/** What one condition's value says about another's, lane by lane. */
public final class Implication {
    private static final int MAX_DEPTH = 3;

    private Implication() {}

    /** The value of {@code asked}, unless it is poison, where {@code known} has the given value. */
    public static Truth of(Value known, boolean truth, Value asked, ValueFacts facts) {
        return known.type() == asked.type() ? of(known, truth, asked, facts, 0) : Truth.UNKNOWN;
    }

    private static Truth of(Value known, boolean truth, Value asked, ValueFacts facts, int depth) {
        if (known == asked) {
            return Truth.of(truth);
        }
        if (depth > MAX_DEPTH) {
            return Truth.UNKNOWN;
        }
        if (known instanceof Instruction premise) {
            if (asked instanceof Instruction question && isTest(premise) && isTest(question)) {
                return ofTests(premise, truth, question, facts);
            }
            Value inverted = Forms.notOperand(premise);
            if (inverted != null) {
                return of(inverted, !truth, asked, facts, depth + 1);
            }
            Value second = Forms.secondOfLogic(premise, truth);
            if (second != null) {
                Truth byFirst = of(premise.operand(0), truth, asked, facts, depth + 1);
                Truth byEither = byFirst.isKnown() ? byFirst : of(second, truth, asked, facts, depth + 1);
                if (byEither.isKnown()) {
                    return byEither;
                }
            }
        }
        return asked instanceof Instruction question ? ofParts(known, truth, question, facts, depth) : Truth.UNKNOWN;
    }

    private static boolean isTest(Instruction instruction) {
        return instruction.opcode() == Opcode.ICMP || instruction.opcode() == Opcode.TRUNC;
    }

    private static Truth ofParts(Value known, boolean truth, Instruction question, ValueFacts facts, int depth) {
        Value inverted = Forms.notOperand(question);
        if (inverted != null) {
            return of(known, truth, inverted, facts, depth + 1).not();
        }
        Value conjunct = Forms.secondOfLogic(question, true);
        Value second = conjunct != null ? conjunct : Forms.secondOfLogic(question, false);
        if (second == null) {
            return Truth.UNKNOWN;
        }
        Truth deciding = Truth.of(conjunct == null);
        Truth ofFirst = of(known, truth, question.operand(0), facts, depth + 1);
        Truth ofSecond = of(known, truth, second, facts, depth + 1);
        if (ofFirst == deciding || ofSecond == deciding) {
            return deciding;
        }
        return ofFirst == ofSecond ? ofFirst : Truth.UNKNOWN;
    }

    private static Truth ofTests(Instruction known, boolean truth, Instruction asked, ValueFacts facts) {
        if (known.opcode() == Opcode.ICMP && asked.opcode() == Opcode.ICMP) {
            Truth byRange = ofRanges(known, truth, asked);
            if (byRange.isKnown()) {
                return byRange;
            }
            Truth byOrder = ofCompares(known, truth, asked, facts);
            if (byOrder.isKnown()) {
                return byOrder;
            }
        }
        MaskCheck premise = MaskCheck.of(known);
        MaskCheck question = premise == null ? null : MaskCheck.of(asked);
        if (premise == null || question == null || premise.subject() != question.subject()) {
            return Truth.UNKNOWN;
        }
        return premise.when(truth).implies(question);
    }

    private static Truth ofRanges(Instruction known, boolean truth, Instruction asked) {
        RangeCheck premise = RangeCheck.of(known);
        RangeCheck question = premise == null ? null : RangeCheck.of(asked);
        if (premise == null || question == null || premise.subject() != question.subject()) {
            return Truth.UNKNOWN;
        }
        Range possible = premise.when(truth);
        if (question.range().contains(possible)) {
            return Truth.TRUE;
        }
        return question.range().isDisjointFrom(possible) ? Truth.FALSE : Truth.UNKNOWN;
    }

    /** Tries each way in which the two compares can share an operand. */
    private static Truth ofCompares(Instruction known, boolean truth, Instruction asked, ValueFacts facts) {
        Predicate held = truth ? known.predicate() : known.predicate().inverse();
        for (int i = 0; i < 2; i++) {
            for (int j = 0; j < 2; j++) {
                if (known.operand(i) == asked.operand(j)) {
                    Predicate premise = i == 0 ? held : held.swapped();
                    Predicate question =
                            j == 0 ? asked.predicate() : asked.predicate().swapped();
                    if (known.has(Flags.SAMESIGN) && premise.isSigned() != question.isSigned()) {
                        premise = premise.flipSignedness();
                    }
                    Truth answer = ofShared(premise, known.operand(1 - i), question, asked.operand(1 - j), facts);
                    if (answer.isKnown()) {
                        return answer;
                    }
                }
            }
        }
        return Truth.UNKNOWN;
    }

    /** Whether {@code x question second} holds, given {@code x premise first}. */
    private static Truth ofShared(Predicate premise, Value first, Predicate question, Value second, ValueFacts facts) {
        boolean signed = premise.isEquality() ? question.isSigned() : premise.isSigned();
        int between = Orderings.outcomes(first, second, signed, facts);
        if (between == (Predicate.LESS | Predicate.EQUAL | Predicate.GREATER) && first instanceof Constant) {
            between = Orderings.mirrored(Orderings.outcomes(second, first, signed, facts));
        }
        int possible = Orderings.chain(premise.outcomes(), between);
        if (!question.isEquality() && question.isSigned() != signed && possible != Predicate.EQUAL) {
            possible |= Predicate.LESS | Predicate.GREATER;
        }
        Truth answer = Truth.ofOutcomes(question, possible);
        if (answer.isKnown() || !ValueFacts.tracks(first.type())) {
            return answer;
        }
        IntFacts shared = IntFacts.unknown(first.type().scalarBits()).given(premise, facts.of(first));
        return Truth.ofOutcomes(question, shared.outcomes(facts.of(second), question.isSigned()));
    }
}
