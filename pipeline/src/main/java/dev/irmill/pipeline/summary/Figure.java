package dev.irmill.pipeline.summary;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is measured of a function or a module. A row gives the column of {@code stage_result}, the field in answers and
 * exports, the column in tables, the total in comparisons, the threshold of {@code --fail-on} and the plot.
 */
public enum Figure {
    INSTRUCTIONS_BEFORE(Source.INPUT, "instructionsBefore", "instructions_before", "Input", "Input", null),
    INSTRUCTIONS(Source.OPTIMIZED, "instructions", "instructions_after", "Instructions", "Optimized", "instructions"),
    CODE_SIZE(Source.BACK_END, "codeSize", "code_size", "Code bytes", "Code bytes", "code-size"),
    SPILLS(Source.BACK_END, "spills", "spills", "Spills", "Spills", "spills"),
    VGPRS(Source.BACK_END_PEAK, "vgprs", "vgprs", "VGPRs", "VGPRs", "vgprs"),
    SGPRS(Source.BACK_END_PEAK, "sgprs", "sgprs", "SGPRs", "SGPRs", "sgprs"),
    COMPILE_NANOS(Source.CLOCK, "compileNanos", "nanos", "Compile time", "Time", "compile-time");

    /** Where a figure comes from, and how a module's follows from its functions'. */
    public enum Source {
        INPUT("IR instructions in the input."),
        OPTIMIZED("IR instructions after the mid-level passes."),
        /** The back end enters it in the pass log under the figure's key. */
        BACK_END("For a module, the sum over its functions. Null if no back end ran."),
        /** The same, for what only some targets have: 0 means that this one has not. */
        BACK_END_PEAK("For a module, the most of any function. Null if its target has none."),
        CLOCK("Nanoseconds in all stages, for modules only. If cached, those of the first run.");

        private final String meaning;

        Source(String meaning) {
            this.meaning = meaning;
        }

        public String meaning() {
            return meaning;
        }
    }

    public static final List<Figure> ALL = List.of(values());

    /** Those that a pass log gives, and so those that a function has. */
    public static final List<Figure> LOGGED =
            ALL.stream().filter(figure -> !figure.isTime()).toList();

    /** Those that a comparison sums up, and that a history plots. */
    public static final List<Figure> COMPARED =
            ALL.stream().filter(figure -> figure.threshold != null).toList();

    private final Source source;
    private final String key;
    private final String column;
    private final String title;
    private final String heading;
    private final @Nullable String threshold;

    Figure(Source source, String key, String column, String title, String heading, @Nullable String threshold) {
        this.source = source;
        this.key = key;
        this.column = column;
        this.title = title;
        this.heading = heading;
        this.threshold = threshold;
    }

    public Source source() {
        return source;
    }

    /** Its name in pass logs, JSON and CSV. */
    public String key() {
        return key;
    }

    /** Its column of {@code stage_result}, which is null in results that are older than the figure. */
    public String column() {
        return column;
    }

    /** What a total or a plot of it is called. */
    public String title() {
        return title;
    }

    /** What its column in a table of modules or functions is called. */
    public String heading() {
        return heading;
    }

    /** Its name in {@code --fail-on}; only for the {@link #COMPARED}. */
    public String threshold() {
        return Objects.requireNonNull(threshold);
    }

    public boolean isTime() {
        return source == Source.CLOCK;
    }

    public boolean isOfBackEnd() {
        return source == Source.BACK_END || source == Source.BACK_END_PEAK;
    }

    /** What a stage's trail of one function says of it; 0 if it says nothing. */
    public long in(Trail trail) {
        Trail.Step input = trail.input();
        return switch (source) {
            case INPUT -> input == null ? 0 : input.size();
            case OPTIMIZED -> trail.deletion() == null ? trail.last().size() : 0;
            case BACK_END, BACK_END_PEAK -> trail.figure(key);
            case CLOCK -> 0;
        };
    }

    long combine(long one, long other) {
        return source == Source.BACK_END_PEAK ? Math.max(one, other) : one + other;
    }
}
