package dev.irmill.pipeline.summary;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The measurements of a function or a module. In JSON it is an object with every {@link Figure}'s key. */
public final class Figures {
    /** No figure is negative. */
    private static final long ABSENT = -1;

    private final long[] values = new long[Figure.ALL.size()];

    private Figures(Function<Figure, @Nullable Long> source) {
        for (Figure figure : Figure.ALL) {
            Long value = source.apply(figure);
            values[figure.ordinal()] = value == null ? ABSENT : value;
        }
    }

    public static Figures of(Function<Figure, @Nullable Long> source) {
        return new Figures(source);
    }

    /** Reads what {@link #byKey} gives. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Figures ofKeys(Map<String, @Nullable Long> byKey) {
        return of(figure -> byKey.get(figure.key()));
    }

    /** What one stage's trails say of all its functions together. */
    static Figures ofStage(List<Trail> trails) {
        long[] totals = new long[Figure.ALL.size()];
        for (Trail trail : trails) {
            if (trail.isFunction()) {
                for (Figure figure : Figure.LOGGED) {
                    totals[figure.ordinal()] = figure.combine(totals[figure.ordinal()], figure.in(trail));
                }
            }
        }
        return of(figure -> figure.isTime() ? null : totals[figure.ordinal()]);
    }

    /** A function's, from its trail through the mid-end and, if it got there, through a back end. */
    public static Figures ofFunction(Trail middle, @Nullable Trail backEnd) {
        return of(figure -> {
            Trail trail = figure.isOfBackEnd() ? backEnd : middle;
            return trail == null || figure.isTime() ? null : meant(figure, figure.in(trail));
        });
    }

    /** A module's, from what its stages stored and the time that they took together. */
    public static Figures ofModule(Figures middle, @Nullable Figures backEnd, long nanos) {
        return of(figure -> {
            if (figure.isTime()) {
                return nanos;
            }
            Figures stage = figure.isOfBackEnd() ? backEnd : middle;
            return stage == null ? null : meant(figure, stage.get(figure));
        });
    }

    private static @Nullable Long meant(Figure figure, @Nullable Long value) {
        return value != null && value == 0 && figure.source() == Figure.Source.BACK_END_PEAK ? null : value;
    }

    /** Null if it was not measured. */
    public @Nullable Long get(Figure figure) {
        long value = values[figure.ordinal()];
        return value == ABSENT ? null : value;
    }

    public long orZero(Figure figure) {
        return Math.max(0, values[figure.ordinal()]);
    }

    @JsonValue
    public Map<String, @Nullable Long> byKey() {
        Map<String, @Nullable Long> byKey = new LinkedHashMap<>();
        Figure.ALL.forEach(figure -> byKey.put(figure.key(), get(figure)));
        return byKey;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Figures figures && Arrays.equals(values, figures.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }

    @Override
    public String toString() {
        return byKey().toString();
    }
}
