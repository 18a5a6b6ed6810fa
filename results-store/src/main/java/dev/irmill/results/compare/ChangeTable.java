package dev.irmill.results.compare;

import dev.irmill.pipeline.api.FunctionChange;
import dev.irmill.pipeline.blame.Verdict;
import dev.irmill.pipeline.summary.Figure;
import dev.irmill.pipeline.summary.Figures;
import java.nio.IntBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The changes of a comparison, in columns. There can be millions, kept for as long as someone may page through them.
 * As objects they would take twice the memory, and a quarter of the comparison's time would go to the collector.
 */
final class ChangeTable {
    /** The value of a filter's {@code rule} that asks for the changes that no rule accounts for. */
    private static final String NO_RULE = "none";

    // A row of numbers is the two deltas, the base's figures and the head's.
    private static final int INSTRUCTIONS_DELTA = 0;
    private static final int CODE_SIZE_DELTA = 1;
    private static final int FIGURES = Figure.ALL.size();
    private static final int BASE = 2;
    private static final int HEAD = BASE + FIGURES;
    private static final int ROW = HEAD + FIGURES;
    private static final int ABSENT = -1;

    private final List<String> modules = new ArrayList<>();
    private final NameColumn functions = new NameColumn();
    private final List<Verdict> verdicts = new ArrayList<>();
    private final Map<Verdict, Verdict> sharedVerdicts = new HashMap<>();
    private IntBuffer numbers = IntBuffer.allocate(0);

    int size() {
        return functions.size();
    }

    void add(FunctionChange change) {
        modules.add(change.module());
        functions.add(change.function());
        verdicts.add(sharedVerdicts.computeIfAbsent(Verdict.of(change), verdict -> verdict));
        reserve(ROW);
        put(change.instructionsDelta());
        put(change.codeSizeDelta());
        put(change.base());
        put(change.head());
    }

    void addAll(ChangeTable other) {
        modules.addAll(other.modules);
        functions.addAll(other.functions);
        verdicts.addAll(other.verdicts);
        reserve(other.size() * ROW);
        numbers.put(other.numbers.slice(0, other.size() * ROW));
    }

    private void reserve(int count) {
        if (numbers.remaining() < count) {
            numbers = IntBuffer.allocate(numbers.position() * 3 / 2 + count).put(numbers.flip());
        }
    }

    private void put(@Nullable Figures figures) {
        for (Figure figure : Figure.ALL) {
            put(figures == null ? null : figures.get(figure));
        }
    }

    private void put(@Nullable Long number) {
        numbers.put(number == null ? ABSENT : Math.toIntExact(number));
    }

    /** All rows, the largest change first. */
    int[] largestFirst() {
        return IntStream.range(0, size())
                .parallel()
                .boxed()
                .sorted(this::compare)
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private int compare(int one, int other) {
        int order = magnitude(other, INSTRUCTIONS_DELTA) - magnitude(one, INSTRUCTIONS_DELTA);
        order = order != 0 ? order : magnitude(other, CODE_SIZE_DELTA) - magnitude(one, CODE_SIZE_DELTA);
        order = order != 0 ? order : modules.get(one).compareTo(modules.get(other));
        return order != 0 ? order : functions.get(one).compareTo(functions.get(other));
    }

    private int magnitude(int row, int column) {
        return Math.abs(numbers.get(row * ROW + column));
    }

    /** Those of the rows that pass the filter. Each is unpacked only when it is read. */
    List<FunctionChange> select(int[] rows, ChangeFilter filter) {
        int[] chosen = IntStream.of(rows).filter(row -> matches(row, filter)).toArray();
        return new AbstractList<>() {
            @Override
            public FunctionChange get(int index) {
                return unpack(chosen[index]);
            }

            @Override
            public int size() {
                return chosen.length;
            }
        };
    }

    private boolean matches(int row, ChangeFilter filter) {
        Verdict verdict = verdicts.get(row);
        return (filter.pass() == null || filter.pass().equals(verdict.pass()))
                && (filter.rule() == null || filter.rule().equals(Objects.requireNonNullElse(verdict.rule(), NO_RULE)))
                && filter.admits(modules.get(row), () -> functions.get(row));
    }

    private FunctionChange unpack(int row) {
        int start = row * ROW;
        return verdicts.get(row)
                .on(
                        modules.get(row),
                        functions.get(row),
                        numbers.get(start + INSTRUCTIONS_DELTA),
                        numbers.get(start + CODE_SIZE_DELTA),
                        figures(numbers.slice(start + BASE, FIGURES)),
                        figures(numbers.slice(start + HEAD, FIGURES)));
    }

    /** Every function that exists has a count of instructions. */
    private static @Nullable Figures figures(IntBuffer row) {
        if (row.get(Figure.INSTRUCTIONS.ordinal()) == ABSENT) {
            return null;
        }
        return Figures.of(figure -> {
            long number = row.get(figure.ordinal());
            return number == ABSENT ? null : number;
        });
    }
}
