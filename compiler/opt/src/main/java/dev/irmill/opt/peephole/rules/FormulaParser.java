package dev.irmill.opt.peephole.rules;

import dev.irmill.opt.peephole.rules.Formula.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads guards and constant expressions, and expands the prelude's definitions in them. */
final class FormulaParser {
    private static final Map<String, Primitive> BY_SPELLING = new HashMap<>();

    static {
        for (Primitive primitive : Primitive.values()) {
            BY_SPELLING.put(primitive.spelling, primitive);
        }
    }

    private final RuleText text;
    private final Map<String, Formula> names;
    private final Prelude prelude;

    FormulaParser(RuleText text, Map<String, Formula> names, Prelude prelude) {
        this.text = text;
        this.names = names;
        this.prelude = prelude;
    }

    Formula expression() {
        return infix(1);
    }

    private Formula infix(int loosest) {
        Formula left = operand();
        while (true) {
            int start = text.position();
            Primitive operator = BY_SPELLING.get(text.token());
            if (operator == null || operator.precedence < loosest) {
                text.reset(start);
                return left;
            }
            left = Formula.of(operator, left, infix(operator.precedence + 1));
        }
    }

    /** A name, a number, a call, an expression in parentheses, or one of them after a sign. */
    Formula operand() {
        if (text.accept('(')) {
            Formula inner = expression();
            text.expect(')');
            return inner;
        }
        if (text.accept('!')) {
            return Formula.of(Primitive.NOT, operand());
        }
        if (text.accept('~')) {
            return Formula.of(Primitive.XOR, operand(), Formula.literal(-1));
        }
        if (text.accept('-')) {
            Formula negated = operand();
            return negated.primitive() == Primitive.LITERAL
                    ? Formula.literal(-negated.number())
                    : Formula.of(Primitive.SUB, Formula.literal(0), negated);
        }
        String word = text.word();
        if (word.isEmpty()) {
            throw text.error("expected an operand");
        }
        if (Character.isDigit(word.charAt(0))) {
            return Formula.literal(Long.parseLong(word));
        }
        Formula named = names.get(word);
        return named != null ? named : call(word);
    }

    private Formula call(String name) {
        List<Formula> arguments = new ArrayList<>();
        if (text.acceptAdjacent('(')) {
            do {
                arguments.add(expression());
            } while (text.accept(','));
            text.expect(')');
        }
        Prelude.Definition definition = prelude.definition(name);
        if (definition != null && definition.parameters().size() == arguments.size()) {
            Map<String, Formula> parameters = new HashMap<>();
            for (int i = 0; i < arguments.size(); i++) {
                parameters.put(definition.parameters().get(i), arguments.get(i));
            }
            return new FormulaParser(new RuleText(definition.body()), parameters, prelude).expression();
        }
        Primitive primitive = BY_SPELLING.get(name);
        if (primitive == Primitive.WIDTH && arguments.isEmpty()) {
            return Formula.of(Primitive.CONTEXT_WIDTH);
        }
        if (primitive == null || (arguments.isEmpty() && primitive != Primitive.SIGN_BIT)) {
            throw text.error("unknown name " + name);
        }
        return Formula.of(primitive, arguments.toArray(new Formula[0]));
    }
}
