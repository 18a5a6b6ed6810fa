package dev.irmill.pipeline.demangle;

import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads Rust's older symbols: a C++ nested name that ends in a hash, with escapes for the signs of its paths. */
final class RustLegacy {
    private static final Pattern SYMBOL = Pattern.compile("_ZN(\\d.*)17h\\p{XDigit}{16}E(\\..*)?");
    private static final Pattern ESCAPE = Pattern.compile("\\$(\\w{1,2}|u\\p{XDigit}{1,5})\\$|\\.\\.");

    private static final Map<String, String> SIGNS =
            Map.of("SP", "@", "BP", "*", "RF", "&", "LT", "<", "GT", ">", "LP", "(", "RP", ")", "C", ",");

    private RustLegacy() {}

    /** The path without its hash; null if the symbol is not Rust's. */
    static @Nullable String demangle(String symbol) {
        Matcher rust = SYMBOL.matcher(symbol);
        if (!symbol.contains("17h") || !rust.matches()) {
            return null;
        }
        Mangled in = new Mangled(rust.group(1));
        StringJoiner path = new StringJoiner("::");
        while (!in.atEnd()) {
            String part = in.characters(in.number());
            String escaped = part.startsWith("_$") ? part.substring(1) : part;
            path.add(ESCAPE.matcher(escaped).replaceAll(escape -> Matcher.quoteReplacement(signOf(escape))));
        }
        return rust.group(2) == null ? path.toString() : path + " (" + rust.group(2) + ")";
    }

    private static String signOf(MatchResult escape) {
        String code = escape.group(1);
        if (code == null) {
            return "::";
        }
        return code.matches("u\\p{XDigit}+")
                ? Character.toString(Integer.parseInt(code.substring(1), 16))
                : SIGNS.getOrDefault(code, escape.group());
    }
}
