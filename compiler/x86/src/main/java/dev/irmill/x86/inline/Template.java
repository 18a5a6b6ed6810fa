package dev.irmill.x86.inline;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The text of inline assembly, cut at the places where operands go. */
public record Template(List<Part> parts, boolean intel) {
    private static final Pattern ESCAPE = Pattern.compile("\\$(?:([$(|)])|([0-9]{1,6})|\\{([0-9]{0,6})(?::(\\w+))?})?");

    sealed interface Part {}

    record Text(String text) implements Part {}

    /** @param modifier such as {@code k}; or empty */
    record Use(int operand, String modifier) implements Part {}

    /** A number that no other statement of the module has. */
    record Unique() implements Part {}

    /** Of the alternatives between {@code $(} and {@code $)}, the first is AT&amp;T's and the second Intel's. */
    public static Template of(InlineAsm asm, Function owner) {
        boolean intel = asm.has(InlineAsm.Option.INTELDIALECT);
        int wanted = intel ? 1 : 0;
        int variant = wanted;
        boolean inGroup = false;
        List<Part> parts = new ArrayList<>();
        Matcher escape = ESCAPE.matcher(asm.text());
        int at = 0;
        for (; escape.find(); at = escape.end()) {
            String sign = Objects.requireNonNullElse(escape.group(1), "");
            if (variant == wanted) {
                parts.add(new Text(asm.text().substring(at, escape.start())));
            }
            if (sign.equals("(") || (inGroup && (sign.equals("|") || sign.equals(")")))) {
                inGroup = !sign.equals(")");
                variant = sign.equals("(") ? 0 : sign.equals("|") ? variant + 1 : wanted;
            } else if (variant == wanted) {
                parts.add(partOf(escape, intel, owner));
            }
        }
        parts.add(new Text(variant == wanted ? asm.text().substring(at) : ""));
        return new Template(parts, intel);
    }

    private static Part partOf(Matcher escape, boolean intel, Function owner) {
        if (escape.group(1) != null) {
            return new Text(
                    escape.group(1).equals("$")
                            ? (intel ? "" : "$")
                            : escape.group(1).replace(')', '}'));
        }
        String number = Objects.requireNonNullElse(escape.group(2), Objects.requireNonNullElse(escape.group(3), ""));
        String modifier = Objects.requireNonNullElse(escape.group(4), "");
        if (!number.isEmpty()) {
            return new Use(Integer.parseInt(number), modifier);
        }
        return switch (modifier) {
            case "uid" -> new Unique();
            case "comment" -> new Text("#");
            case "private" -> new Text(".L");
            default -> throw error(owner, "the '$' at character " + (escape.start() + 1) + " names no operand");
        };
    }

    /** Whose text it is, for messages. */
    public static String ownerOf(Function function) {
        return "inline assembly in function " + function;
    }

    static CompileException error(Function owner, String problem) {
        return CompileException.invalid(ownerOf(owner) + ": " + problem);
    }

    public boolean names(int operand) {
        return uses().anyMatch(use -> use.operand() == operand);
    }

    Stream<Use> uses() {
        return parts.stream().filter(Use.class::isInstance).map(Use.class::cast);
    }
}
