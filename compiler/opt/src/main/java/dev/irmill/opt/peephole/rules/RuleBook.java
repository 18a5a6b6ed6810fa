package dev.irmill.opt.peephole.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All declared rules. Loading only sorts their texts by root; an operator's rules are parsed when an instruction first
 * has that operator, so that a small input pays for few.
 */
final class RuleBook {
    /** Where two rules match, the one in the earlier file, or earlier in its file, wins. */
    private static final List<String> TOPICS = List.of(
            "bitwise",
            "add",
            "multiply",
            "shift",
            "cast",
            "compare",
            "logic",
            "select",
            "minmax",
            "intrinsic",
            "float");

    static final RuleBook DECLARED = new RuleBook();

    /** The rules of one operator: those whose result exists already, and those that make instructions. */
    record Chapter(RuleIndex simplifying, RuleIndex combining) {}

    private final Prelude prelude = new Prelude(RuleFile.statements(RuleBook.class, "prelude"));
    private final List<Declaration> declarations = new ArrayList<>();
    private final List<List<Declaration>> byRoot = new ArrayList<>();

    /** Filled without a lock: a chapter never changes, and two threads that race make equal ones. */
    private final @Nullable Chapter[] chapters = new Chapter[Operator.KEY_COUNT];

    private RuleBook() {
        for (int key = 0; key < Operator.KEY_COUNT; key++) {
            byRoot.add(new ArrayList<>());
        }
        for (String topic : TOPICS) {
            for (String statement : RuleFile.statements(RuleBook.class, topic)) {
                add(new Declaration(statement));
            }
        }
    }

    private void add(Declaration declaration) {
        declarations.add(declaration);
        for (String root : declaration.roots(prelude)) {
            Operator operator = RuleParser.operatorOf(root);
            if (operator == null) {
                throw new IllegalArgumentException("unknown operator in " + declaration.text());
            }
            file(declaration, operator);
            file(declaration, Objects.requireNonNullElse(operator.swapped(), operator));
        }
    }

    private void file(Declaration declaration, Operator root) {
        List<Declaration> filed = byRoot.get(root.key());
        if (filed.isEmpty() || !filed.get(filed.size() - 1).text().equals(declaration.text())) {
            filed.add(declaration);
        }
    }

    Prelude prelude() {
        return prelude;
    }

    List<Declaration> declarations() {
        return declarations;
    }

    Chapter chapter(int key) {
        Chapter chapter = chapters[key];
        if (chapter == null) {
            chapter = compile(key);
            chapters[key] = chapter;
        }
        return chapter;
    }

    private Chapter compile(int key) {
        List<Variant> simplifying = new ArrayList<>();
        List<Variant> combining = new ArrayList<>();
        for (Declaration declaration : byRoot.get(key)) {
            for (String text : declaration.expand(prelude)) {
                if (canHaveRoot(text, key)) {
                    Rule rule = RuleParser.parse(text, prelude);
                    (rule.cost == 0 ? simplifying : combining).addAll(Variant.of(rule, key));
                }
            }
        }
        return new Chapter(new RuleIndex(simplifying), new RuleIndex(combining));
    }

    private boolean canHaveRoot(String text, int key) {
        String root = new Declaration(text).roots(prelude).get(0);
        Operator operator = Objects.requireNonNull(RuleParser.operatorOf(root));
        Operator swapped = operator.swapped();
        return operator.key() == key || (swapped != null && swapped.key() == key);
    }
}
