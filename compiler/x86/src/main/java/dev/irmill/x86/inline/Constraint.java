package dev.irmill.x86.inline;

import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One entry of a constraint string, such as {@code =&r}, {@code *rm} or {@code ~{rax}}.
 *
 * @param indirect whether the call passes the operand's address
 * @param early whether an output is written before all inputs are read
 * @param alternatives each lists the codes that the operand may take: letters, {@code {names}} and numbers
 */
public record Constraint(Role role, boolean indirect, boolean early, List<List<String>> alternatives) {
    private static final Pattern CODE = Pattern.compile("\\{[^}]*}|[0-9]{1,6}|\\^..|[^*%&]");
    private static final Pattern PREFIX = Pattern.compile("[=~!]?[*&%]*");

    public enum Role {
        OUTPUT,
        INPUT,
        LABEL,
        CLOBBER
    }

    public static List<Constraint> parseAll(String text) {
        return text.isEmpty()
                ? List.of()
                : Arrays.stream(text.split(",", -1)).map(Constraint::parse).toList();
    }

    private static Constraint parse(String text) {
        Matcher marks = PREFIX.matcher(text);
        String prefix = marks.lookingAt() ? marks.group() : "";
        Role role = switch (prefix.isEmpty() ? ' ' : prefix.charAt(0)) {
            case '=' -> Role.OUTPUT;
            case '~' -> Role.CLOBBER;
            case '!' -> Role.LABEL;
            default -> Role.INPUT;
        };
        List<List<String>> alternatives = Arrays.stream(
                        text.substring(prefix.length()).split("\\|", -1))
                .map(codes ->
                        CODE.matcher(codes).results().map(MatchResult::group).toList())
                .toList();
        return new Constraint(role, prefix.contains("*"), text.contains("&"), alternatives);
    }

    /** Whether the call has an argument for it. */
    public boolean hasArgument() {
        return role == Role.INPUT || (role == Role.OUTPUT && indirect);
    }

    /** The first code, which is the only one once the call is lowered. */
    public String code() {
        return alternatives.get(0).isEmpty() ? "" : alternatives.get(0).get(0);
    }

    /** The number that a code is; or -1. An input with one shares the place of that output. */
    public static int numberIn(String code) {
        return !code.isEmpty() && Character.isDigit(code.charAt(0)) ? Integer.parseInt(code) : -1;
    }
}
