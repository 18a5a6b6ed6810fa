package dev.irmill.results.export;

import dev.irmill.pipeline.summary.Figure;
import dev.irmill.pipeline.summary.Figures;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;

/** Writes items as rows of CSV in which no cell can be read as a formula. */
final class CsvTable<T> {
    /** What a spreadsheet may evaluate: some skip blanks first, and some take the full-width signs as well. */
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|\\s*[-+=@\uFF0B\uFF0D\uFF1D\uFF20]");

    private final Map<String, Function<T, @Nullable Object>> columns = new LinkedHashMap<>();

    CsvTable<T> column(String title, Function<T, @Nullable Object> cell) {
        columns.put(title, cell);
        return this;
    }

    /** Adds a column for each of these figures. */
    CsvTable<T> figures(List<Figure> wanted, Function<T, @Nullable Figures> figures) {
        wanted.forEach(figure -> part(figure.key(), figures, all -> all.get(figure)));
        return this;
    }

    /** Adds a column for a part of something that an item may lack. */
    <W> CsvTable<T> part(String title, Function<T, @Nullable W> whole, Function<W, @Nullable Object> part) {
        return column(title, item -> {
            W value = whole.apply(item);
            return value == null ? null : part.apply(value);
        });
    }

    void writeHeader(Writer out) throws IOException {
        CSVFormat.RFC4180.printRecord(out, columns.keySet().toArray());
    }

    void write(T item, Writer out) throws IOException {
        CSVFormat.RFC4180.printRecord(
                out,
                columns.values().stream().map(cell -> inert(cell.apply(item))).toArray());
    }

    /** A leading apostrophe is how spreadsheets mark text. */
    private static @Nullable Object inert(@Nullable Object value) {
        return value instanceof String text && FORMULA.matcher(text).lookingAt() ? "'" + text : value;
    }
}
