package dev.irmill.x86.rules;

import dev.irmill.x86.isa.Feature;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.StringTokenizer;

/**
 * One selection rule: {@code pattern [needs feature] [if guard...] => result}. A pattern that is one word stands for a
 * call with any arguments, which the one word of the result then takes in their order.
 *
 * @param features the set that it needs beyond those of its instructions
 */
public record Rule(String text, Term pattern, long features, List<Term> guards, Term result) {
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
        return new Rule(text, pattern, features, List.copyOf(guards), result);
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
