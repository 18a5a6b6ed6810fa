package dev.irmill.results.compare;

import dev.irmill.pipeline.blame.Verdict;
import java.nio.IntBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The changes of a comparison, in columns. There can be millions, kept for as long as someone may page through them.
 * As objects they would take twice the memory, and a quarter of the comparison's time would go to the collector.
 */
final class ChangeTable {
    /** The value of a filter's {@code rule} that asks for the changes that no rule accounts for. */
    private static final String NO_RULE = "none";

    // A row of numbers is the two deltas.
    private static final int INSTRUCTIONS_DELTA = 0;
    private static final int CODE_SIZE_DELTA = 1;
    private static final int ROW = 2;

    private final List<Change.Place> places = new ArrayList<>();
    private final NameColumn functions = new NameColumn();
    private final List<Verdict> verdicts = new ArrayList<>();
    private final Map<Verdict, Verdict> sharedVerdicts = new HashMap<>();
    private IntBuffer numbers = IntBuffer.allocate(0);

    int size() {
        return functions.size();
    }

    void add(Change change) {
        places.add(change.place());
        functions.add(change.function());
        verdicts.add(sharedVerdicts.computeIfAbsent(change.verdict(), verdict -> verdict));
        reserve(ROW);
        numbers.put(change.instructionsDelta()).put(change.codeSizeDelta());
    }

    void addAll(ChangeTable other) {
        places.addAll(other.places);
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

    private String moduleOf(int row) {
        return places.get(row).module();
    }

    /** All rows, the largest change first, and equal ones by module and name. */
    int[] largestFirst() {
        return largestFirst(largestFirst(byName(), CODE_SIZE_DELTA), INSTRUCTIONS_DELTA);
    }

    /** A module's rows stand together, and are in order among themselves. */
    private int[] byName() {
        List<Integer> starts = new ArrayList<>();
        for (int row = 0; row < size(); row++) {
            if (row == 0 || !moduleOf(row).equals(moduleOf(row - 1))) {
                starts.add(row);
            }
        }
        starts.sort(Comparator.comparing(this::moduleOf));
        int[] rows = new int[size()];
        int filled = 0;
        for (int start : starts) {
            for (int row = start; row < size() && moduleOf(row).equals(moduleOf(start)); row++) {
                rows[filled++] = row;
            }
        }
        return rows;
    }

    /** A stable sort, of keys that hold a row's magnitude and its place so far. */
    private int[] largestFirst(int[] rows, int column) {
        long[] keys = new long[rows.length];
        Arrays.setAll(keys, place -> (long) -magnitude(rows[place], column) << Integer.SIZE | place);
        Arrays.sort(keys);
        int[] sorted = new int[rows.length];
        Arrays.setAll(sorted, place -> rows[(int) keys[place]]);
        return sorted;
    }

    private int magnitude(int row, int column) {
        return Math.abs(numbers.get(row * ROW + column));
    }

    /** Those of the rows that pass the filter. Each is unpacked only when it is read. */
    List<Change> select(int[] rows, ChangeFilter filter) {
        int[] chosen = filter.isEmpty()
                ? rows
                : IntStream.of(rows).filter(row -> matches(row, filter)).toArray();
        return new AbstractList<>() {
            @Override
            public Change get(int index) {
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
                && filter.admits(moduleOf(row), () -> functions.get(row));
    }

    private Change unpack(int row) {
        return new Change(
                places.get(row),
                functions.get(row),
                verdicts.get(row),
                numbers.get(row * ROW + INSTRUCTIONS_DELTA),
                numbers.get(row * ROW + CODE_SIZE_DELTA));
    }
}
