package dev.irmill.prove.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.opt.peephole.rules.DeclaredRule;
import dev.irmill.prove.smt.Solver;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Proves the rules that changed since the ledger was written, and a sample of the others. */
class RuleProverTest {
    private static final int SAMPLE = 25;
    private static final List<DeclaredRule> RULES = DeclaredRule.all();
    private static final Solver SOLVER = new Solver();

    private final Ledger ledger = new Ledger(Path.of("proved-rules.txt"));

    RuleProverTest() throws IOException {}

    @AfterAll
    static void closeSolver() {
        SOLVER.close();
    }

    private static RuleProof prove(DeclaredRule rule, Duration time) {
        return new RuleProver(SOLVER, time).prove(rule);
    }

    private static RuleProof prove(String text) {
        return prove(DeclaredRule.parse(text).get(0), RuleProver.DEFAULT_TIME);
    }

    @Test
    void rulesThatChangedAreProved() {
        List<String> unproved = RULES.stream()
                .filter(rule -> ledger.outcomeOf(rule).isEmpty())
                .map(rule -> prove(rule, RuleProver.DEFAULT_TIME))
                .filter(proof -> !proof.isProved())
                .map(proof -> proof.rule().text() + "\n" + proof.outcome())
                .toList();

        assertThat(unproved)
                .as("a rule that is right but too hard is recorded with: irmill prove-rules --ledger FILE")
                .isEmpty();
    }

    /** The widest types of a hard rule take long, so each gets little time here. */
    @Test
    void aSampleIsProvedAgain() {
        List<DeclaredRule> shuffled = new ArrayList<>(RULES);
        Collections.shuffle(shuffled, new Random(Long.getLong("irmill.rules.seed", 1)));

        List<RuleProof> proofs = shuffled.subList(0, SAMPLE).stream()
                .map(rule -> prove(rule, Duration.ofMillis(500)))
                .toList();

        assertThat(proofs).noneMatch(proof -> proof.status() == RuleProof.Status.REFUTED);
        assertThat(proofs).filteredOn(RuleProof::isProved).hasSizeGreaterThan(SAMPLE / 2);
    }

    @Test
    void theLedgerLeavesFewRulesUnfinishedAndNoneAtTheNarrowestTypes() {
        List<String> unfinished = RULES.stream()
                .flatMap(rule -> ledger.outcomeOf(rule).stream())
                .filter(outcome -> !outcome.matches("proved( over the real numbers)?"))
                .toList();

        assertThat(unfinished).allMatch(outcome -> outcome.startsWith("proved at") && !outcome.endsWith(" i8"));
        assertThat(unfinished).hasSizeLessThanOrEqualTo(RULES.size() * 3 / 100);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "wrong-value: (sdiv x C) if isPow2(C) => (ashr x log2(C))",
                "keeps-a-flag: (add.nsw? (add.nsw? x C1) C2) => (add.nsw? x (C1 + C2))",
                "lets-poison-through: (land a b) => (and a b)",
                "keeps-a-poisoned-arm: (select (eq x -1) 0 s@(add x 1)) => s",
                "reads-undef-twice: (shl x 1) => (add x x)",
                "weak-fact: (sext x) if nonZero(x) => (zext x)",
                "negates-a-fact: (ashr x n) if !negative(x) => (lshr x n)",
                "adds-division-by-zero: (select (eq y 0) 0 (and x 0)) => (and (udiv x y) 0)",
                "wrong-only-at-i1: (eq (add x 1) (add x -1)) => false",
                "wrong-only-when-wide: (and x C) if C == 4294967295 && width(x) >= 32 => x",
                "wrong-for-one-constant: (xor x C) if C == 0 || C == 81985529216486895 && width(x) == 128 => x",
                "wrong-only-when-odd: (fshl x y (and n C)) if within(width - 1, C) => (fshl x y n)",
                "wrong-when-shifted-far: (lshr (shl x C) C) if C > 100 && width(x) == 128 => x",
                "wrong-sign-of-zero: (fadd x 0.0) => x",
                "forgets-nan: (fsub x x) => 0.0",
                "gains-nsz: (fmul x y) => (fmul.nsz x y)",
                "rounds-twice: (fsub (fadd x y) y) => x"
            })
    void refutesAWrongRule(String text) {
        assertThat(prove(text).status()).isEqualTo(RuleProof.Status.REFUTED);
    }

    @Test
    void aCounterexampleIsThePatternWithItsValues() {
        assertThat(prove("wrong: (eq (mul x 3) 21) if width(x) == 8 => false").outcome())
                .isEqualTo("refuted by (eq (mul i8:0x7 i8:0x3) i8:0x15)");
    }

    @Test
    void aRuleThatCannotFireIsNotProved() {
        assertThat(prove("idle: (add x C) if C * C == 2 && width(x) == 8 => x").outcome())
                .isEqualTo("it never fires");
    }

    @Test
    void algebraicFlagsAllowOnlyWhatHoldsAmongTheReals() {
        assertThat(prove("right: (fsub.reassoc (fadd.reassoc x y) y) => x").status())
                .isEqualTo(RuleProof.Status.PROVED_OVER_REALS);
        assertThat(prove("wrong: (sqrt.reassoc (fmul.reassoc x x)) => x").isProved())
                .isFalse();
        assertThat(prove("wrong: (log2.reassoc (exp.reassoc x)) => x").isProved())
                .isFalse();
    }

    @Test
    void anAlgebraicFlagDoesNotReachAStrictOperand() {
        assertThat(prove("wrong: (fsub.reassoc (fadd x y) y) => x").status()).isEqualTo(RuleProof.Status.REFUTED);
    }
}
