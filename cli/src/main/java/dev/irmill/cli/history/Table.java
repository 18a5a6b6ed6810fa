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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays items out in aligned columns. A column that is empty in every row is left out. */
final class Table<T> {
    /** A longer cell, such as a mangled name, is never cut; it pushes the rest of its own row along. */
    private static final int WIDEST_COLUMN = 48;

    /** In Markdown a longer one is cut, since a comment has little room. */
    private static final int LONGEST_MARKDOWN_CELL = 160;

    private enum Sort {
        TEXT,
        NAME,
        NUMBER
    }

    private record Column<T>(String title, Sort sort, Function<T, @Nullable String> cell) {
        List<String> cellsOf(List<T> items) {
            List<String> cells = new ArrayList<>();
            for (T item : items) {
                String text = Objects.requireNonNullElse(cell.apply(item), "");
                cells.add(Words.printable(text).replaceAll("[\t\n]", " "));
            }
            return cells;
        }
    }

    private final List<Column<T>> columns = new ArrayList<>();

    /** A cell that is null is empty. */
    Table<T> text(String title, Function<T, @Nullable String> cell) {
        columns.add(new Column<>(title, Sort.TEXT, cell));
        return this;
    }

    /** A column of texts that Markdown shows as code. */
    Table<T> name(String title, Function<T, @Nullable String> cell) {
        columns.add(new Column<>(title, Sort.NAME, cell));
        return this;
    }

    Table<T> right(String title, Function<T, @Nullable String> cell) {
        columns.add(new Column<>(title, Sort.NUMBER, cell));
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
            List<String> cells = column.cellsOf(items);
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
                        .append(column.sort() == Sort.NUMBER ? padding + cell : cell + padding)
                        .append("  ");
            }
        }
        lines.forEach(line -> out.println(line.toString().stripTrailing()));
    }

    String toMarkdown(List<T> items) {
        List<StringBuilder> lines = Stream.generate(() -> new StringBuilder("|"))
                .limit(items.size() + 2L)
                .toList();
        for (Column<T> column : columns) {
            List<String> cells = column.cellsOf(items);
            if (cells.stream().allMatch(String::isEmpty)) {
                continue;
            }
            String title = column.title();
            lines.get(0)
                    .append(' ')
                    .append(
                            title.isEmpty()
                                    ? ""
                                    : title.charAt(0) + title.substring(1).toLowerCase(Locale.ROOT))
                    .append(" |");
            lines.get(1).append(column.sort() == Sort.NUMBER ? "--:|" : "---|");
            for (int row = 0; row < cells.size(); row++) {
                String text = Cells.abbreviate(cells.get(row), LONGEST_MARKDOWN_CELL);
                String markdown = column.sort() == Sort.NAME ? Markdown.code(text) : Markdown.text(text);
                lines.get(row + 2).append(' ').append(Markdown.cell(markdown)).append(" |");
            }
        }
        return String.join("\n", lines) + "\n";
    }
}
