package dev.irmill.codegen.assembly;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A macro's parameters and body. A repetition is expanded as a macro with one parameter, or none. */
record Macro(List<Parameter> parameters, List<Statement> body) {
    private static final String OPERATORS = "+-*/&|^<>=!";

    record Parameter(String name, String fallback, boolean required, boolean takesRest) {}

    /** Reads the parameters of a {@code .macro} directive. */
    static Macro define(Scanner in, List<Statement> body) {
        List<Parameter> parameters = new ArrayList<>();
        in.accept(",");
        while (!in.atEnd()) {
            String name = in.name();
            String qualifier = in.accept(":") ? in.keyword() : "";
            if (!qualifier.isEmpty() && !qualifier.equals("req") && !qualifier.equals("vararg")) {
                throw in.error("expected 'req' or 'vararg'");
            }
            String fallback = in.accept("=") ? argument(in) : "";
            parameters.add(new Parameter(name, fallback, qualifier.equals("req"), qualifier.equals("vararg")));
            in.accept(",");
        }
        return new Macro(parameters, body);
    }

    /** Reads the arguments of a call, and returns each parameter's value. */
    Map<String, String> bind(Scanner in) {
        Map<String, Parameter> byName = new HashMap<>();
        parameters.forEach(parameter -> byName.put(parameter.name(), parameter));
        Map<String, String> values = new HashMap<>();
        for (int next = 0; !in.atEnd(); in.accept(",")) {
            int start = in.position();
            Parameter parameter = byName.get(in.word());
            if (parameter == null || in.accept("==") || !in.accept("=")) {
                in.reset(start);
                if (next == parameters.size()) {
                    throw in.error("the macro takes no more arguments");
                }
                parameter = parameters.get(next++);
            }
            values.put(parameter.name(), parameter.takesRest() ? in.rest() : argument(in));
        }
        for (Parameter parameter : parameters) {
            if (values.getOrDefault(parameter.name(), "").isEmpty()) {
                if (parameter.required()) {
                    throw in.error("the macro needs the argument '" + parameter.name() + "'");
                }
                values.put(parameter.name(), parameter.fallback());
            }
        }
        return values;
    }

    /** One argument, without its quotes. It ends at a comma, or at a blank that no operator stands beside. */
    static String argument(Scanner in) {
        String text = in.statement().text();
        int start = in.position();
        if (in.peek() == '"') {
            in.string();
            return text.substring(start + 1, text.lastIndexOf('"', in.position() - 1));
        }
        int end = start;
        for (int depth = 0; !in.atEnd(); ) {
            int at = in.position();
            char c = in.peek();
            boolean apart = at > end && OPERATORS.indexOf(c) < 0 && OPERATORS.indexOf(text.charAt(end - 1)) < 0;
            if (depth == 0 && (c == ',' || apart)) {
                break;
            }
            depth += c == '(' || c == '[' ? 1 : (c == ')' || c == ']') && depth > 0 ? -1 : 0;
            end = at + 1;
            in.reset(end);
        }
        return text.substring(start, end);
    }

    /** The body with values in the place of parameters. {@code \@} and {@code \+} are among them, without the slash. */
    List<Statement> expand(Map<String, String> values, Limits limits) {
        List<Statement> expanded = new ArrayList<>(body.size());
        for (Statement statement : body) {
            limits.step(statement.text().length(), statement);
            if (statement.text().indexOf('\\') < 0) {
                expanded.add(statement);
            } else {
                expanded.addAll(Statements.of(substitute(statement, values, limits), statement));
            }
        }
        return expanded;
    }

    private static String substitute(Statement statement, Map<String, String> values, Limits limits) {
        String text = statement.text();
        StringBuilder result = new StringBuilder();
        int at = 0;
        for (int slash = text.indexOf('\\'); slash >= 0; slash = text.indexOf('\\', at)) {
            result.append(text, at, slash);
            at = endOfEscape(text, slash + 1);
            String name = text.substring(slash + 1, at);
            String value = name.equals("()") ? "" : values.getOrDefault(name, "\\" + name);
            limits.step(value.length(), statement);
            result.append(value);
        }
        return result.append(text, at, text.length()).toString();
    }

    private static int endOfEscape(String text, int start) {
        if (text.startsWith("()", start)) {
            return start + 2;
        }
        int end = start;
        while (end < text.length() && Scanner.isNamePart(text.charAt(end))) {
            end++;
        }
        return end == start && (text.startsWith("@", start) || text.startsWith("+", start)) ? end + 1 : end;
    }
}
