package dev.irmill.prove.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.IntType;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.peephole.rules.DeclaredRule;
import dev.irmill.opt.peephole.rules.Formula;
import dev.irmill.opt.peephole.rules.RuleTemplate;
import dev.irmill.prove.smt.Deadline;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Pool;
import dev.irmill.prove.smt.Solver;
import dev.irmill.prove.smt.Strategy;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Holds the encoding of every rule's guard and constants to the optimizer's own evaluation of them. */
class FormulasTest {
    private static final int[] WIDTHS = {3, 8, 13, 64, 128};

    private final SplittableRandom random = new SplittableRandom(1);
    private final Solver solver = new Solver();
    private int compared;

    @Test
    void formulasHaveTheValuesThatTheOptimizerComputes() {
        try (solver) {
            for (DeclaredRule rule : DeclaredRule.all()) {
                IrModule module = new IrModule();
                List<Type> scalars = List.of(
                        module.types().integer(WIDTHS[random.nextInt(2)]),
                        module.types().integer(WIDTHS[random.nextInt(2, WIDTHS.length)]));
                rule.templates(module, scalars).forEach(template -> compare(rule, template));
            }
        }
        assertThat(compared).isGreaterThan(3000);
    }

    private void compare(DeclaredRule rule, RuleTemplate template) {
        if (template.slots().stream().anyMatch(slot -> !slot.type().isInt())) {
            return;
        }
        Pool pool = new Pool();
        List<Value> values = template.slots().stream()
                .map(slot -> draw((IntType) slot.type()))
                .toList();
        Formulas formulas = new Formulas(pool, values, slot -> {
            ConstantInt value = (ConstantInt) values.get(slot);
            return Input.constant(pool.bits(value.width(), value.bigUnsigned()));
        });
        Map<Formula, Type> typed = new LinkedHashMap<>();
        template.formulas().forEach((constant, formula) -> typed.put(formula, constant.type()));
        if (template.guard() != null) {
            typed.put(template.guard(), values.get(0).type().types().i1());
        }
        typed.forEach((formula, type) -> {
            Expr expected = pool.bits(type.scalarBits(), template.evaluate(formula, type, values));
            // What the analyses answered is one of the things that they may answer.
            Expr agrees =
                    formulas.value(formula, type.scalarBits()).eq(expected).and(formulas.assumptions());
            Deadline deadline = Deadline.after(RuleProver.DEFAULT_TIME);
            boolean possible = agrees.isTrue()
                    || new Strategy(solver).decide(agrees, List.of(), deadline).isSometimes();
            assertThat(possible).as("%s on %s", rule.text(), values).isTrue();
            compared++;
        });
    }

    private Value draw(IntType type) {
        BigInteger bit = BigInteger.ONE.shiftLeft(random.nextInt(type.width()));
        return switch (random.nextInt(4)) {
            case 0 -> type.constant(bit);
            case 1 -> type.constant(random.nextInt(-2, type.width() + 2));
            case 2 -> type.constant(bit.subtract(BigInteger.ONE));
            default -> type.constant(bit.multiply(BigInteger.valueOf(random.nextLong())));
        };
    }
}
