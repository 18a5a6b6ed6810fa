package dev.irmill.codegen.assembly;

/** Decides the directives that start a conditional. */
final class Conditions {
    private Conditions() {}

    /** Reads the rest of the statement. */
    static boolean holds(String directive, Scanner in, Output out) {
        ExpressionParser expressions = new ExpressionParser(in, out);
        boolean holds = switch (directive) {
            case ".if", ".ifne", ".elseif" -> expressions.constant() != 0;
            case ".ifeq" -> expressions.constant() == 0;
            case ".ifgt" -> expressions.constant() > 0;
            case ".ifge" -> expressions.constant() >= 0;
            case ".iflt" -> expressions.constant() < 0;
            case ".ifle" -> expressions.constant() <= 0;
            case ".ifdef" -> isDefined(in, out);
            case ".ifndef", ".ifnotdef" -> !isDefined(in, out);
            case ".ifb" -> in.rest().isEmpty();
            case ".ifnb" -> !in.rest().isEmpty();
            case ".ifc" -> areSameText(in);
            case ".ifnc" -> !areSameText(in);
            case ".ifeqs" -> areSameStrings(in);
            case ".ifnes" -> !areSameStrings(in);
            default -> throw in.error(0, "unknown directive '" + directive + "'");
        };
        in.expectEnd();
        return holds;
    }

    private static boolean isDefined(Scanner in, Output out) {
        AssemblySymbol symbol = out.symbols.find(in.name());
        return symbol != null && symbol.isDefined();
    }

    private static boolean areSameText(Scanner in) {
        String both = in.rest();
        int quoteEnd = both.startsWith("\"") ? both.indexOf('"', 1) : 0;
        int comma = both.indexOf(',', quoteEnd);
        if (comma < 0) {
            throw in.error("expected ','");
        }
        return both.substring(0, comma).strip().equals(both.substring(comma + 1).strip());
    }

    private static boolean areSameStrings(Scanner in) {
        String first = in.string();
        in.expect(",");
        return first.equals(in.string());
    }
}
