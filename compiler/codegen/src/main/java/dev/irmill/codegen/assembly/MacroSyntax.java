package dev.irmill.codegen.assembly;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How arguments are written, and how they are put into a body. After {@code .altmacro}, an argument may also be {@code
 * %expression} or {@code <text>}, and a parameter needs no backslash.
 */
final class MacroSyntax {
    private static final String OPERATORS = "+-*/&|^<>=!";
    private static final String ESCAPE = "\\\\(\\(\\)|[@+]|[\\w.$]++)";
    private static final Pattern PARAMETER = Pattern.compile(ESCAPE);
    private static final Pattern ALTERNATE_PARAMETER = Pattern.compile(ESCAPE + "|&?([\\w.$]++)&?");

    private final Output out;
    boolean alternate;

    MacroSyntax(Output out) {
        this.out = out;
    }

    /** One argument, without its quotes. */
    String argument(Scanner in) {
        int start = in.position();
        if (in.peek() == '"') {
            in.string();
            String text = in.statement().text();
            return text.substring(start + 1, text.lastIndexOf('"', in.position() - 1));
        }
        if (alternate && in.accept("%")) {
            if (new ExpressionParser(in, out).parse() instanceof Expression.Literal known) {
                return Long.toString(known.value());
            }
            in.reset(start); // It is a register.
        }
        return alternate && in.accept("<") ? bracketed(in, start + 1) : plain(in);
    }

    /** Up to the closing angle bracket. An exclamation mark takes the next character as it is. */
    private static String bracketed(Scanner in, int start) {
        String text = in.statement().text();
        StringBuilder inner = new StringBuilder();
        for (int at = start; at < text.length(); at++) {
            if (text.charAt(at) == '>') {
                in.reset(at + 1);
                return inner.toString();
            }
            at += text.charAt(at) == '!' && at + 1 < text.length() ? 1 : 0;
            inner.append(text.charAt(at));
        }
        throw in.error("expected '>'");
    }

    /** Up to a comma, or to a blank that no operator stands beside. */
    private static String plain(Scanner in) {
        String text = in.statement().text();
        int start = in.position();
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

    /** A body with values in the place of parameters, among which {@code @} and {@code +} count expansions. */
    List<Statement> expand(List<Statement> body, Map<String, String> values) {
        List<Statement> expanded = new ArrayList<>(body.size());
        for (Statement statement : body) {
            out.limits.step(statement.text().length(), statement);
            if (!alternate && statement.text().indexOf('\\') < 0) {
                expanded.add(statement);
            } else {
                expanded.addAll(Statements.of(substitute(statement, values), statement));
            }
        }
        return expanded;
    }

    private String substitute(Statement statement, Map<String, String> values) {
        Matcher found = (alternate ? ALTERNATE_PARAMETER : PARAMETER).matcher(statement.text());
        return found.replaceAll(match -> {
            String name = match.group(1) != null ? match.group(1) : match.group(2);
            String value = name.equals("()") ? "" : values.getOrDefault(name, match.group());
            out.limits.step(value.length(), statement);
            return Matcher.quoteReplacement(value);
        });
    }
}
