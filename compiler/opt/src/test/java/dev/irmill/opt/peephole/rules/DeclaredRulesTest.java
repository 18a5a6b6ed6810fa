package dev.irmill.opt.peephole.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds every declared rule to the interpreter. {@code -Dirmill.rules.bits=14} makes the search much deeper. */
class DeclaredRulesTest {
    private static final int EXHAUSTIVE_BITS = Integer.getInteger("irmill.rules.bits", 9);
    private static final Prelude PRELUDE = RuleBook.DECLARED.prelude();

    @Test
    void everyRuleRefinesItsPattern() {
        List<String> faults = new ArrayList<>();
        for (Declaration declaration : RuleBook.DECLARED.declarations()) {
            for (String text : declaration.expand(PRELUDE)) {
                String fault = faultOf(text);
                if (fault != null) {
                    faults.add(text + "\n" + fault);
                }
            }
        }
        assertThat(faults).isEmpty();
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
                "adds-division-by-zero: (select (eq y 0) 0 (and x 0)) => (and (udiv x y) 0)",
                "wrong-only-at-i1: (eq (add x 1) (add x -1)) => false",
                "wrong-only-when-wide: (and x C) if C == 4294967295 && width(x) >= 32 => x",
                "wrong-sign-of-zero: (fadd x 0.0) => x"
            })
    void catchesAWrongRule(String text) {
        assertThat(faultOf(text)).startsWith("on [");
    }

    @Test
    void catchesARuleThatCannotFire() {
        assertThat(faultOf("idle: (add x C) if C < 0 => x")).isEqualTo("it never fires");
    }

    @Test
    void noRuleMakesMoreInstructionsThanItCanFree() {
        List<String> wasteful = new ArrayList<>();
        for (Declaration declaration : RuleBook.DECLARED.declarations()) {
            for (String text : declaration.expand(PRELUDE)) {
                Rule rule = RuleParser.parse(text, PRELUDE);
                long freeable = rule.operations.stream()
                        .filter(operation -> !rule.keeps(operation.slot()))
                        .count();
                if (rule.cost > freeable) {
                    wasteful.add(text);
                }
            }
        }
        assertThat(wasteful).isEmpty();
    }

    @Test
    void aMalformedRuleIsNamedWithItsColumn() {
        assertThatThrownBy(() -> RuleParser.parse("typo: (add x 0) => y", PRELUDE))
                .hasMessage("unknown name y at column 21 of typo: (add x 0) => y");
    }

    private static String faultOf(String text) {
        return new RuleChecker(RuleParser.parse(text, PRELUDE), EXHAUSTIVE_BITS).findFault();
    }
}
