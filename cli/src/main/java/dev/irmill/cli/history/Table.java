package dev.irmill.cli.history;

import dev.irmill.cli.console.Words;
import dev.irmill.pipeline.summary.Figure;
import dev.irmill.pipeline.summary.Figures;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Lays items out in aligned columns. A column that is empty in every row is left out. */
final class Table<T> {
    /** A longer cell, such as a mangled name, is never cut; it pushes the rest of its own row along. */
    private static final int WIDEST_COLUMN = 48;

    private record Column<T>(String title, boolean alignRight, Function<T, @Nullable String> cell) {}

    private final List<Column<T>> columns = new ArrayList<>();

    /** A cell that is null is empty. */
    Table<T> text(String title, Function<T, @Nullable String> cell) {
        columns.add(new Column<>(title, false, cell));
        return this;
    }

    Table<T> right(String title, Function<T, @Nullable String> cell) {
        columns.add(new Column<>(title, true, cell));
        return this;
    }

    Table<T> number(String title, ToLongFunction<T> cell) {
        return right(title, item -> Words.number(cell.applyAsLong(item)));
    }

    /** Adds a column for each of an item's figures. */
    Table<T> figures(Function<T, @Nullable Figures> figuresOf) {
        for (Figure figure : Figure.ALL) {
            right(figure.heading().toUpperCase(Locale.ROOT), item -> {
                Figures figures = figuresOf.apply(item);
                return Cells.figure(figure, figures == null ? null : figures.get(figure));
            });
        }
        return this;
    }

    void print(List<T> items, PrintStream out) {
        List<StringBuilder> lines = new ArrayList<>();
        for (Column<T> column : columns) {
            List<String> cells = new ArrayList<>();
            for (T item : items) {
                String cell = Objects.requireNonNullElse(column.cell().apply(item), "");
                cells.add(Words.printable(cell).replaceAll("[\t\n]", " "));
            }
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
