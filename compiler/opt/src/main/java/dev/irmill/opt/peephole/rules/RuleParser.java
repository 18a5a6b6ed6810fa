package dev.irmill.opt.peephole.rules;

import dev.irmill.ir.Flags;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads one rule: {@code name: pattern [if guard] => result}. */
final class RuleParser {
    private final String source;
    private final RuleText text;
    private final Prelude prelude;
    private final Map<String, Formula> names = new HashMap<>();
    private final FormulaParser formulas;
    private boolean inPattern = true;
    private int slotCount;
    private @Nullable Formula guard;

    private RuleParser(String source, Prelude prelude) {
        this.source = source;
        this.text = new RuleText(source);
        this.prelude = prelude;
        this.formulas = new FormulaParser(text, names, prelude);
    }

    /** Fails with an {@link IllegalArgumentException} that says where the rule is malformed. */
    static Rule parse(String source, Prelude prelude) {
        return new RuleParser(source, prelude).rule();
    }

    /** The operator that a word, with any flags, names. Three words are short for longer forms. */
    static @Nullable Operator operatorOf(String word) {
        int dot = word.indexOf('.');
        String name = dot < 0 ? word : word.substring(0, dot);
        return Operator.named(
                switch (name) {
                    case "not" -> "xor";
                    case "neg" -> "sub";
                    case "land", "lor" -> "select";
                    default -> name;
                });
    }

    private Rule rule() {
        int colon = source.indexOf(':');
        text.reset(colon + 1);
        names.put("root", Formula.slot(0));
        if (!(term() instanceof Term.Operation pattern)) {
            throw text.error("a pattern is an instruction");
        }
        if (text.accept("if ")) {
            require(formulas.expression());
        }
        if (!text.accept("=>")) {
            throw text.error("expected =>");
        }
        inPattern = false;
        Term result = term();
        if (!text.atEnd()) {
            throw text.error("expected the end of the rule");
        }
        String name = source.substring(0, colon).replace('_', '-');
        return new Rule(name, source, pattern, guard, result, slotCount);
    }

    private void require(Formula condition) {
        guard = guard == null ? condition : Formula.of(Formula.Primitive.BOTH, guard, condition);
    }

    private int newSlot() {
        if (slotCount == Bindings.MAX_SLOTS) {
            throw text.error("the pattern is too large");
        }
        return inPattern ? slotCount++ : Term.NO_SLOT;
    }

    private Term term() {
        int start = text.position();
        if (text.accept('(')) {
            String head = text.word();
            if (operatorOf(head) != null && !text.acceptAdjacent('(')) {
                return operation(head);
            }
            text.reset(start);
            return numeral(formulas.operand());
        }
        String token = text.token();
        if (token.indexOf('.') > 0 && token.indexOf('@') < 0) {
            return new Term.Real(newSlot(), Double.parseDouble(token));
        }
        text.reset(start);
        String word = text.word();
        if (word.equals("true") || word.equals("false")) {
            return truth(word.equals("true"));
        }
        if (text.acceptAdjacent('@')) {
            names.put(word, Formula.slot(slotCount));
            return term();
        }
        boolean isName = !word.isEmpty()
                && Character.isLetter(word.charAt(0))
                && !word.equals("width")
                && !word.equals("SMIN")
                && prelude.definition(word) == null
                && !text.acceptAdjacent('(');
        if (isName) {
            return named(word);
        }
        text.reset(start);
        return numeral(formulas.operand());
    }

    private Term named(String name) {
        boolean constant = Character.isUpperCase(name.charAt(0));
        Formula known = names.get(name);
        if (known != null) {
            return constant && !inPattern ? numeral(known) : new Term.Variable(known.typeSlot());
        }
        if (!inPattern) {
            throw text.error("unknown name " + name);
        }
        int slot = newSlot();
        names.put(name, Formula.slot(slot));
        return constant ? new Term.Numeral(slot, null, false) : new Term.Variable(slot);
    }

    private Term numeral(Formula value) {
        int slot = newSlot();
        if (inPattern && Shapes.admittedBy(value) == Shapes.ANY_NUMBER) {
            require(Formula.of(Formula.Primitive.EQUAL, Formula.slot(slot), value));
        }
        return new Term.Numeral(slot, value, false);
    }

    private Term truth(boolean value) {
        return new Term.Numeral(newSlot(), Formula.literal(value ? -1 : 0), true);
    }

    private Term operation(String head) {
        int slot = newSlot();
        int flags = 0;
        int optionalFlags = 0;
        while (text.acceptAdjacent('.')) {
            int flag = flag(text.word());
            if (text.acceptAdjacent('?')) {
                optionalFlags |= flag;
            } else {
                flags |= flag;
            }
        }
        boolean oneUse = text.acceptAdjacent('!');
        int typeSlot = text.acceptAdjacent(':') ? formulas.operand().typeSlot() : Term.NO_SLOT;
        List<Term> operands = new ArrayList<>(3);
        while (!text.accept(')')) {
            operands.add(term());
        }
        switch (head) {
            case "not" -> operands.add(numeral(Formula.literal(-1)));
            case "neg" -> operands.add(0, numeral(Formula.literal(0)));
            case "land" -> operands.add(truth(false));
            case "lor" -> operands.add(1, truth(true));
            default -> {}
        }
        Operator operator = Objects.requireNonNull(operatorOf(head));
        return new Term.Operation(slot, operator, flags, optionalFlags, oneUse, typeSlot, operands);
    }

    private int flag(String name) {
        return switch (name) {
            case "nuw" -> Flags.NUW;
            case "nsw" -> Flags.NSW;
            case "exact" -> Flags.EXACT;
            case "disjoint" -> Flags.DISJOINT;
            case "nneg" -> Flags.NNEG;
            case "samesign" -> Flags.SAMESIGN;
            case "reassoc" -> Flags.REASSOC;
            case "nnan" -> Flags.NNAN;
            case "ninf" -> Flags.NINF;
            case "nsz" -> Flags.NSZ;
            case "arcp" -> Flags.ARCP;
            case "contract" -> Flags.CONTRACT;
            case "afn" -> Flags.AFN;
            case "fast" -> Flags.FAST;
            default -> throw text.error("unknown flag " + name);
        };
    }
}
