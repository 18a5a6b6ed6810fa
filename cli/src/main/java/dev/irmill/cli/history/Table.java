package dev.irmill.cli.history;

import dev.irmill.cli.console.Words;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Lays items out in aligned columns. A column that is empty in every row is left out. */
final class Table {
    /** A longer cell, such as a mangled name, is never cut; it pushes the rest of its own row along. */
    private static final int WIDEST_COLUMN = 48;

    private record Column(String title, boolean alignRight, Function<JsonNode, String> cell) {}

    private final List<Column> columns = new ArrayList<>();

    Table text(String title, String pointer) {
        return text(title, item -> Cells.text(item.at(pointer)));
    }

    Table text(String title, Function<JsonNode, String> cell) {
        columns.add(new Column(title, false, cell));
        return this;
    }

    Table number(String title, String pointer) {
        return number(title, item -> Cells.number(item.at(pointer)));
    }

    Table number(String title, Function<JsonNode, String> cell) {
        columns.add(new Column(title, true, cell));
        return this;
    }

    /** Adds a column for each of an item's figures. */
    Table figures() {
        return number("INPUT", "/figures/instructionsBefore")
                .number("OPTIMIZED", "/figures/instructions")
                .number("CODE BYTES", "/figures/codeSize")
                .number("SPILLS", "/figures/spills")
                .number("VGPRS", "/figures/vgprs")
                .number("SGPRS", "/figures/sgprs")
                .number("TIME", item -> Cells.nanos(item.at("/figures/compileNanos")));
    }

    void print(Iterable<JsonNode> items, PrintStream out) {
        List<StringBuilder> lines = new ArrayList<>();
        for (Column column : columns) {
            List<String> cells = new ArrayList<>();
            items.forEach(
                    item -> cells.add(Words.printable(column.cell().apply(item)).replaceAll("[\t\n]", " ")));
            if (cells.stream().allMatch(String::isEmpty)) {
                continue;
            }
            cells.add(0, column.title());
            int width = cells.stream()
                    .mapToInt(String::length)
                    .filter(length -> length <= WIDEST_COLUMN)
                    .max()
                    .orElse(0);
            for (int row = 0; row < cells.size(); row++) {
                if (row == lines.size()) {
                    lines.add(new StringBuilder());
                }
                String cell = cells.get(row);
                String padding = " ".repeat(Math.max(0, width - cell.length()));
                lines.get(row)
                        .append(column.alignRight() ? padding + cell : cell + padding)
                        .append("  ");
            }
        }
        lines.forEach(line -> out.println(line.toString().stripTrailing()));
    }
}
