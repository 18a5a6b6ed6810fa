package dev.irmill.pipeline.reduce;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Removes the definitions of structs that nothing names. A module in memory keeps them, so this works on its text. */
final class UnusedTypes implements Simplification {
    private static final Pattern NAME = Pattern.compile("%(?:\"[^\"]*\"|[-\\w$.]+)|\"[^\"]*\"");
    private static final Pattern DEFINITION = Pattern.compile("(%(?:\"[^\"]*\"|[-\\w$.]+)) = type .*");

    @Override
    public String name() {
        return "types";
    }

    @Override
    public int count(Candidate current) {
        return unused(LineRemovals.linesOf(current.text())).size();
    }

    @Override
    public @Nullable Candidate apply(Candidate current, int from, int to) {
        List<String> lines = LineRemovals.linesOf(current.text());
        lines.removeAll(new HashSet<>(unused(lines).subList(from, to)));
        Candidate valid = Candidate.ifValid(LineRemovals.textOf(lines));
        return valid == null ? null : new Candidate(Candidate.print(valid.module()));
    }

    /** The lines that define them. */
    private static List<String> unused(List<String> lines) {
        Map<String, String> definitions = new LinkedHashMap<>();
        Deque<String> users = new ArrayDeque<>();
        for (String line : lines) {
            Matcher definition = DEFINITION.matcher(line);
            if (definition.matches()) {
                definitions.put(definition.group(1), line);
            } else {
                users.add(line);
            }
        }
        while (!users.isEmpty() && !definitions.isEmpty()) {
            NAME.matcher(users.pop())
                    .results()
                    .map(name -> definitions.remove(name.group()))
                    .filter(Objects::nonNull)
                    .forEach(users::add);
        }
        return List.copyOf(definitions.values());
    }
}
