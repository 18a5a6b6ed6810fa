package dev.irmill.results.flow;

import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.summary.Figure;
import dev.irmill.pipeline.summary.Figures;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Sends many rows in one statement, as an array for each column. PostgreSQL spends more on setting up a statement, with
 * its indexes and checks, than on a row.
 */
final class Columns<T> {
    private record Column<T>(String name, String type, Function<List<T>, Object> array) {}

    private final List<Column<T>> columns = new ArrayList<>();

    Columns<T> number(String name, ToLongFunction<T> value) {
        columns.add(new Column<>(
                name, "bigint", rows -> rows.stream().mapToLong(value).toArray()));
        return this;
    }

    Columns<T> optionalNumber(String name, Function<T, ? extends @Nullable Number> value) {
        return add(name, "bigint", row -> widen(value.apply(row)), Long[]::new);
    }

    Columns<T> figures(Function<T, Figures> figures) {
        Figure.LOGGED.forEach(
                figure -> number(figure.column(), row -> figures.apply(row).orZero(figure)));
        return this;
    }

    private static @Nullable Long widen(@Nullable Number number) {
        return number == null ? null : number.longValue();
    }

    Columns<T> flag(String name, Function<T, @Nullable Boolean> value) {
        return add(name, "boolean", value, Boolean[]::new);
    }

    Columns<T> text(String name, Function<T, @Nullable String> value) {
        return add(name, "text", value, String[]::new);
    }

    Columns<T> bytes(String name, Function<T, byte @Nullable []> value) {
        return add(name, "bytea", value, byte[][]::new);
    }

    Columns<T> hash(String name, Function<T, @Nullable Hash> value) {
        return bytes(name, row -> {
            Hash hash = value.apply(row);
            return hash == null ? null : hash.bytes();
        });
    }

    private <V> Columns<T> add(String name, String type, Function<T, @Nullable V> value, IntFunction<V[]> array) {
        columns.add(new Column<>(name, type, rows -> rows.stream().map(value).toArray(array)));
        return this;
    }

    /** The rows as a table named {@code given}, for a statement that has no other parameters. */
    String table() {
        String arrays =
                columns.stream().map(column -> "?::" + column.type() + "[]").collect(Collectors.joining(", "));
        String names = columns.stream().map(Column::name).collect(Collectors.joining(", "));
        return "unnest(" + arrays + ") AS given (" + names + ")";
    }

    /** A statement that inserts the rows, with the given expressions in place of some columns. */
    String insertInto(String target, Map<String, String> conversions) {
        List<String> names = columns.stream().map(Column::name).toList();
        List<String> values =
                names.stream().map(name -> conversions.getOrDefault(name, name)).toList();
        return "INSERT INTO %s (%s) SELECT %s FROM %s"
                .formatted(target, String.join(", ", names), String.join(", ", values), table());
    }

    /** Runs a statement that reads the {@link #table}, unless there are no rows. */
    void update(JdbcTemplate jdbc, String statement, List<T> rows) {
        if (!rows.isEmpty()) {
            jdbc.update(statement, update -> bind(update, rows));
        }
    }

    private void bind(PreparedStatement statement, List<T> rows) throws SQLException {
        for (int i = 0; i < columns.size(); i++) {
            statement.setObject(i + 1, columns.get(i).array().apply(rows));
        }
    }
}
