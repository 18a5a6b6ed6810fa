package dev.irmill.pipeline.demangle;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the manglings of the Itanium C++ ABI, and Rust's legacy and v0 ones. */
public final class Demangler {
    private static final Pattern SYMBOL = Pattern.compile("(?<![\\w$])_[ZR][\\w$.]+");

    private Demangler() {}

    /** The name as its language writes it; the name itself if it is not mangled, or cannot be read. */
    public static String demangle(String name) {
        // LLVM marks with this a name that is its own symbol.
        String symbol = name.startsWith("\1") ? name.substring(1) : name;
        try {
            if (symbol.startsWith("_R")) {
                return RustV0.demangle(symbol);
            }
            if (symbol.startsWith("_Z")) {
                String rust = RustLegacy.demangle(symbol);
                return rust != null ? rust : Encodings.demangle(symbol);
            }
            return symbol;
        } catch (Mangled.Unreadable e) {
            return symbol;
        }
    }

    /** Each mangled name in a text, with what it stands for. */
    public static Map<String, String> namesIn(String text) {
        Map<String, String> names = new TreeMap<>();
        SYMBOL.matcher(text).results().forEach(symbol -> names.computeIfAbsent(symbol.group(), Demangler::demangle));
        names.entrySet().removeIf(name -> name.getKey().equals(name.getValue()));
        return names;
    }

    /** The text with each mangled name in it demangled. */
    public static String inText(String text) {
        return SYMBOL.matcher(text).replaceAll(symbol -> Matcher.quoteReplacement(demangle(symbol.group())));
    }
}
