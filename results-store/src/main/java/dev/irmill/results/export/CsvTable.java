package dev.irmill.results.export;

import dev.irmill.results.query.Figures;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashMap;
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

    /** Adds a column for each figure that modules and functions share. */
    CsvTable<T> figures(Function<T, @Nullable Figures> figures) {
        return part("instructionsBefore", figures, Figures::instructionsBefore)
                .part("instructions", figures, Figures::instructions)
                .part("codeSize", figures, Figures::codeSize)
                .part("spills", figures, Figures::spills)
                .part("vgprs", figures, Figures::vgprs)
                .part("sgprs", figures, Figures::sgprs);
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
