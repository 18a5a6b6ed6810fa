package dev.irmill.codegen.object;

import dev.irmill.codegen.dwarf.Scopes;
import dev.irmill.codegen.dwarf.Units;
import dev.irmill.ir.MetadataNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the locations of a module's code into rows of a line table, and numbers the source files from 1. In
 * DWARF 5 the unit's own file is number 0. */
final class SourceLines {
    record Row(int offset, int file, long line, long column, boolean endsPrologue) {}

    private final Units units;
    private final List<String> files = new ArrayList<>();
    private final Map<String, Integer> numberOfPath = new HashMap<>();
    private final Map<@Nullable MetadataNode, Integer> numberOfFile = new HashMap<>();

    SourceLines(Units units) {
        this.units = units;
        if (units.isVersion5()) {
            numberOfPath.put(units.fileName(), 0);
        }
    }

    Units units() {
        return units;
    }

    /** The paths of the files met so far, in the order of their numbers. A relative one is from the unit's folder. */
    List<String> files() {
        return files;
    }

    /** The rows of one function, the first at its entry; none if it has no debug information. */
    List<Row> rows(FunctionCode code) {
        MetadataNode subprogram = Scopes.subprogramOf(code.function);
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
        return numberOf(scope.nodeField("file"));
    }

    int numberOf(@Nullable MetadataNode file) {
        return numberOfFile.computeIfAbsent(
                file,
                key -> numberOfPath.computeIfAbsent(pathOf(file), path -> {
                    files.add(path);
                    return files.size();
                }));
    }

    private String pathOf(@Nullable MetadataNode file) {
        String name = file == null ? "" : file.textField("filename");
        if (file == null || name.isEmpty()) {
            return "<unknown>";
        }
        String directory = file.textField("directory");
        boolean isWhole = name.startsWith("/") || directory.isEmpty() || directory.equals(units.directory());
        return isWhole ? name : directory + "/" + name;
    }
}
