package dev.irmill.opt.peephole.rules;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.opt.analysis.ValueFacts;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A rule of the rule language, for tools that reason about it. */
public final class DeclaredRule {
    private final Rule rule;

    private DeclaredRule(Rule rule) {
        this.rule = rule;
    }

    /** Every rule of the optimizer, with each member of a family by itself. */
    public static List<DeclaredRule> all() {
        return RuleBook.DECLARED.declarations().stream()
                .flatMap(declaration -> parse(declaration.text()).stream())
                .toList();
    }

    /** The rules of one declaration. Fails with an {@link IllegalArgumentException} if it is malformed. */
    public static List<DeclaredRule> parse(String declaration) {
        Prelude prelude = RuleBook.DECLARED.prelude();
        return new Declaration(declaration)
                .expand(prelude).stream()
                        .map(text -> new DeclaredRule(RuleParser.parse(text, prelude)))
                        .toList();
    }

    public String name() {
        return rule.name;
    }

    public String text() {
        return rule.text;
    }

    /** A text that changes whenever the rule does, or a definition that it uses. */
    public String meaning() {
        return rule.text + spell(rule.guard) + spell(rule.pattern) + spell(rule.result);
    }

    private static String spell(Term term) {
        if (term instanceof Term.Operation operation) {
            return operation.operands().stream().map(DeclaredRule::spell).collect(Collectors.joining());
        }
        return term instanceof Term.Numeral numeral ? spell(numeral.value()) : "";
    }

    private static String spell(@Nullable Formula formula) {
        if (formula == null) {
            return "";
        }
        return Stream.of(formula.arguments())
                .map(DeclaredRule::spell)
                .collect(Collectors.joining("", "(" + formula.primitive() + formula.number(), ")"));
    }

    /** The rule at each way to give its values these scalar types that the widths in its guard allow. */
    public List<RuleTemplate> templates(IrModule module, List<Type> scalars) {
        Symbol symbol = new Symbol(module.types().ptr(), null);
        ValueFacts facts =
                new ValueFacts(module.addFunction(symbol, module.types().function(scalars.get(0), List.of(), false)));
        return new Typings(rule)
                .from(scalars).stream()
                        .filter(typing -> rule.guard == null || admits(rule.guard, typing, facts))
                        .map(typing -> new RuleTemplate(rule, typing, module))
                        .toList();
    }

    /** Whether those conjuncts of a guard hold that speak of widths alone. */
    private static boolean admits(Formula guard, Type[] typing, ValueFacts facts) {
        if (guard.primitive() == Formula.Primitive.BOTH) {
            return admits(guard.argument(0), typing, facts) && admits(guard.argument(1), typing, facts);
        }
        Bindings bindings = new Bindings(facts);
        for (int slot = 0; slot < typing.length; slot++) {
            bindings.set(slot, typing[slot].poison());
        }
        bindings.complete(typing.length);
        return readsValues(guard) || bindings.holdsInEveryLane(guard);
    }

    private static boolean readsValues(Formula formula) {
        return formula.primitive() == Formula.Primitive.SLOT
                || (formula.primitive() != Formula.Primitive.WIDTH
                        && Stream.of(formula.arguments()).anyMatch(DeclaredRule::readsValues));
    }
}
