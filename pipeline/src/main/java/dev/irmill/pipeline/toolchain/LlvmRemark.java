package dev.irmill.pipeline.toolchain;

import dev.irmill.ir.log.Remark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.Yaml;

/**
 * One remark from LLVM's {@code -pass-remarks-output}.
 *
 * <p>The file is YAML, but of so fixed a shape that it is read by lines; a general parser would take a tenth of the
 * time that LLVM takes to compile.
 *
 * @param arguments the named parts of its message
 */
record LlvmRemark(String function, String pass, Remark remark, Map<String, String> arguments) {
    private static final String START = "--- !";
    private static final String ARGUMENT = "  - ";
    private static final Pattern LOCATION =
            Pattern.compile("\\{\\s*File:\\s*(.*),\\s*Line:\\s*(\\d{1,9}),\\s*Column:\\s*(\\d{1,9})", Pattern.DOTALL);

    /** Said of every call to a library, and no news to anyone. */
    private static final String NO_DEFINITION = "NoDefinition";

    static List<LlvmRemark> read(String yaml) {
        List<LlvmRemark> remarks = new ArrayList<>();
        List<String> document = new ArrayList<>();
        for (String line : (Iterable<String>) yaml.lines()::iterator) {
            if (line.equals("...") && !document.isEmpty()) {
                remarks.add(of(document));
                document.clear();
            } else if (line.startsWith(START) || !document.isEmpty()) {
                document.add(line);
            }
        }
        remarks.removeIf(remark -> remark.remark().name().equals(NO_DEFINITION));
        return remarks;
    }

    private static LlvmRemark of(List<String> lines) {
        Map<String, String> fields = new HashMap<>();
        Map<String, String> arguments = new HashMap<>();
        StringBuilder message = new StringBuilder();
        for (int i = 1; i < lines.size(); i++) {
            String line = lines.get(i);
            int colon = line.indexOf(':');
            if (colon > 0 && line.startsWith(ARGUMENT)) {
                String value = scalar(line.substring(colon + 1));
                arguments.put(line.substring(ARGUMENT.length(), colon), value);
                message.append(value);
            } else if (colon > 0 && !line.startsWith(" ")) {
                StringBuilder value = new StringBuilder(line.substring(colon + 1));
                // A long location is wrapped.
                while (line.startsWith("DebugLoc:") && !lines.get(i).endsWith("}") && i + 1 < lines.size()) {
                    value.append(lines.get(++i));
                }
                fields.put(line.substring(0, colon), scalar(value.toString()));
            }
        }
        Remark.Kind kind = switch (lines.get(0).substring(START.length())) {
            case "Passed" -> Remark.Kind.PASSED;
            case "Missed", "Failure" -> Remark.Kind.MISSED;
            default -> Remark.Kind.ANALYSIS;
        };
        String name = fields.getOrDefault("Name", "");
        Matcher at = LOCATION.matcher(fields.getOrDefault("DebugLoc", ""));
        Remark remark = at.find()
                ? new Remark(
                        kind,
                        name,
                        message.toString(),
                        scalar(at.group(1)),
                        Integer.parseInt(at.group(2)),
                        Integer.parseInt(at.group(3)))
                : new Remark(kind, name, message.toString(), "", 0, 0);
        return new LlvmRemark(fields.getOrDefault("Function", ""), fields.getOrDefault("Pass", ""), remark, arguments);
    }

    private static String scalar(String spelled) {
        String text = spelled.strip();
        if (text.length() >= 2 && text.startsWith("'") && text.endsWith("'")) {
            return text.substring(1, text.length() - 1).replace("''", "'");
        }
        boolean escaped = text.length() >= 2 && text.startsWith("\"") && text.endsWith("\"");
        return escaped ? new Yaml().loadAs(text, String.class) : text;
    }
}
