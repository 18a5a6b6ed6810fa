package dev.irmill.opt.peephole.rules;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The named lists and the formula definitions that all rules share. */
final class Prelude implements UnaryOperator<String> {
    /** A {@code def name(parameters) = body}. */
    record Definition(List<String> parameters, String body) {}

    private final Map<String, String> lists = new HashMap<>();
    private final Map<String, Definition> definitions = new HashMap<>();

    Prelude(List<String> statements) {
        for (String statement : statements) {
            int equals = statement.indexOf(" = ");
            String head = statement.substring(statement.indexOf(' '), equals).strip();
            String body = statement.substring(equals + " = ".length());
            int open = head.indexOf('(');
            if (statement.startsWith("list ")) {
                lists.put(head, body);
            } else if (open < 0) {
                definitions.put(head, new Definition(List.of(), body));
            } else {
                String parameters = head.substring(open + 1, head.length() - 1).replace(" ", "");
                definitions.put(head.substring(0, open), new Definition(List.of(parameters.split(",", -1)), body));
            }
        }
    }

    /** The items of a list. */
    @Override
    public String apply(String name) {
        String items = lists.get(name);
        if (items == null) {
            throw new IllegalArgumentException("there is no list " + name);
        }
        return items;
    }

    @Nullable
    Definition definition(String name) {
        return definitions.get(name);
    }
}
