package dev.irmill.x86.rules;

import dev.irmill.opt.machine.Feature;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.StringTokenizer;

/**
 * One selection rule: {@code pattern [needs feature] [if guard...] => result}. A pattern that is one word stands for a
 * call with any arguments, which the one word of the result then takes in their order.
 */
public final class Rule {
    static final int MOST_SLOTS = 12;

    /** A guard on a variable, or with {@link Template#NO_SLOT} on the root. */
    record Condition(Guard guard, int slot) {}

    final Template pattern;
    final Condition[] conditions;
    final Result result;

    /** The set that it needs beyond those of its instructions. */
    final long features;

    private final String text;
    private final Term written;

    private Rule(String text, Term written, long features, List<Term> guards, Term result) {
        this.text = text;
        this.written = written;
        this.features = features;
        List<String> slots = new ArrayList<>();
        pattern = Template.of(written, slots);
        conditions = new Condition[guards.size()];
        for (int i = 0; i < conditions.length; i++) {
            Term guard = guards.get(i);
            int slot = guard.isList() ? slots.indexOf(guard.operand(0).word()) : Template.NO_SLOT;
            conditions[i] = new Condition(Guard.named(guard.word()), slot);
        }
        this.result = Result.of(result, slots, slots.size());
    }

    public String text() {
        return text;
    }

    /** The pattern as it is written. */
    public Term written() {
        return written;
    }

    /** Fails with an {@link IllegalArgumentException} if the rule is malformed. */
    static Rule parse(String text) {
        Deque<String> words = new ArrayDeque<>();
        for (StringTokenizer tokens = new StringTokenizer(text, " ()", true); tokens.hasMoreTokens(); ) {
            String token = tokens.nextToken();
            if (!token.equals(" ")) {
                words.add(token);
            }
        }
        try {
            return parse(text, words);
        } catch (NoSuchElementException e) {
            throw new IllegalArgumentException("the rule ends early: " + text, e);
        }
    }

    private static Rule parse(String text, Deque<String> words) {
        Term pattern = term(words);
        long features = 0;
        while (accept(words, "needs")) {
            Feature feature = Feature.named(words.remove());
            if (feature == null) {
                throw new IllegalArgumentException("unknown feature in " + text);
            }
            features |= feature.bit();
        }
        List<Term> guards = new ArrayList<>();
        boolean guarded = accept(words, "if");
        while (!accept(words, "=>")) {
            guards.add(term(words));
        }
        Term result = term(words);
        if (!words.isEmpty() || guarded == guards.isEmpty()) {
            throw new IllegalArgumentException("stray words in " + text);
        }
        return new Rule(text, pattern, features, guards, result);
    }

    private static boolean accept(Deque<String> words, String wanted) {
        return words.element().equals(wanted) && words.remove(wanted);
    }

    private static Term term(Deque<String> words) {
        String word = words.remove();
        int equals = word.indexOf('=');
        String role = word.substring(0, Math.max(0, equals));
        word = word.substring(equals + 1);
        String name = word.endsWith("@") ? word.substring(0, word.length() - 1) : "";
        if (word.isEmpty() || !name.isEmpty()) {
            word = words.remove();
        }
        boolean isList = word.equals("(");
        word = isList ? words.remove() : word;
        List<Term> operands = new ArrayList<>();
        while (isList && !accept(words, ")")) {
            operands.add(term(words));
        }
        int colon = word.indexOf(':');
        String type = colon < 0 ? "" : word.substring(colon + 1);
        return new Term(role, name, colon < 0 ? word : word.substring(0, colon), type, isList, List.copyOf(operands));
    }
}
