package dev.irmill.codegen.object;

import dev.irmill.ir.Function;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the locations of a module's code into rows of a line table, and numbers the source files from 1. */
final class SourceLines {
    record Row(int offset, int file, long line, long column, boolean endsPrologue) {}

    private final Map<String, Integer> files = new LinkedHashMap<>();
    private final Map<MetadataNode, Integer> fileOfScope = new HashMap<>();

    /** The function's {@code DISubprogram}, if its unit asks for debug information. */
    static @Nullable MetadataNode subprogramOf(Function function) {
        MetadataNode subprogram = function.metadata().get("dbg");
        MetadataNode unit = subprogram == null ? null : subprogram.nodeField("unit");
        boolean wanted = unit != null && !unit.field("emissionKind").equals(new Metadata.Literal("NoDebug"));
        return wanted ? subprogram : null;
    }

    /** The paths of the files met so far, in the order of their numbers. */
    List<String> files() {
        return List.copyOf(files.keySet());
    }

    int fileCount() {
        return files.size();
    }

    /** The rows of one function, the first at its entry; none if it has no debug information. */
    List<Row> rows(FunctionCode code) {
        MetadataNode subprogram = subprogramOf(code.function);
        if (subprogram == null) {
            return List.of();
        }
        long opening = Math.max(subprogram.numberField("scopeLine"), subprogram.numberField("line"));
        Row last = new Row(0, fileOf(subprogram), opening, 0, false);
        List<Row> rows = new ArrayList<>(List.of(last));
        for (FunctionCode.Line line : code.lines) {
            MetadataNode location = line.location();
            MetadataNode scope = Objects.requireNonNullElse(location.nodeField("scope"), subprogram);
            long number = location.numberField("line");
            Row row = new Row(line.offset(), fileOf(scope), number, location.numberField("column"), rows.size() == 1);
            boolean moved = row.line() != last.line() || row.column() != last.column() || row.file() != last.file();
            if (moved && number != 0 && line.offset() < code.bytes.length) {
                rows.add(row);
                last = row;
            }
        }
        return rows;
    }

    private int fileOf(MetadataNode scope) {
        return fileOfScope.computeIfAbsent(
                scope, key -> files.computeIfAbsent(pathOf(scope.nodeField("file")), path -> files.size() + 1));
    }

    private static String pathOf(@Nullable MetadataNode file) {
        String name = file == null ? "" : file.textField("filename");
        if (file == null || name.isEmpty()) {
            return "<unknown>";
        }
        String directory = file.textField("directory");
        return name.startsWith("/") || directory.isEmpty() ? name : directory + "/" + name;
    }
}
