package dev.irmill.ir.log;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes a log in LLVM's YAML format for optimization remarks. A rule that fired becomes a {@code Passed} remark. */
public final class RemarksYaml {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][A-Za-z0-9_.-]*");
    private static final Pattern NEEDS_ESCAPE = Pattern.compile("[\"\\\\\\x00-\\x1f\\x7f-\\x9f]");
    private static final Set<String> RESERVED = Set.of("true", "false", "null", "yes", "no", "on", "off", "y", "n");

    private RemarksYaml() {}

    public static String write(List<PassEntry> entries) {
        StringBuilder out = new StringBuilder();
        for (PassEntry entry : entries) {
            entry.rules().forEach((rule, count) -> {
                String message = "fired " + count + (count == 1 ? " time" : " times");
                write(entry, new Remark(Remark.Kind.PASSED, rule, message, "", 0, 0), out);
            });
            entry.remarks().forEach(remark -> write(entry, remark, out));
        }
        return out.toString();
    }

    private static void write(PassEntry entry, Remark remark, StringBuilder out) {
        String tag = switch (remark.kind()) {
            case PASSED -> "Passed";
            case MISSED -> "Missed";
            case ANALYSIS -> "Analysis";
        };
        out.append("--- !").append(tag).append('\n');
        out.append("Pass:            ").append(scalar(entry.pass())).append('\n');
        out.append("Name:            ").append(scalar(remark.name())).append('\n');
        if (remark.line() != 0) {
            out.append("DebugLoc:        { File: ").append(scalar(remark.file()));
            out.append(", Line: ").append(remark.line());
            out.append(", Column: ").append(remark.column()).append(" }\n");
        }
        out.append("Function:        ").append(scalar(entry.function())).append('\n');
        out.append("Args:\n  - String:          ")
                .append(scalar(remark.message()))
                .append("\n...\n");
    }

    private static String scalar(String text) {
        if (PLAIN.matcher(text).matches() && !RESERVED.contains(text.toLowerCase(Locale.ROOT))) {
            return text;
        }
        Matcher special = NEEDS_ESCAPE.matcher(text);
        return '"'
                + special.replaceAll(
                        match -> "\\\\x%02X".formatted((int) match.group().charAt(0)))
                + '"';
    }
}
