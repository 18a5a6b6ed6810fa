package dev.irmill.pipeline;

import static dev.irmill.pipeline.Decision.ADMISSION;
import static dev.irmill.pipeline.Decision.CODE;
import static dev.irmill.pipeline.Decision.IR;
import static dev.irmill.pipeline.Decision.READING;
import static dev.irmill.pipeline.OptionDeclaration.level;
import static dev.irmill.pipeline.OptionDeclaration.text;
import static dev.irmill.pipeline.OptionDeclaration.toggle;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The options of a batch. A row gives the flag of {@code irmill compile}, the query parameter, the form's field, the
 * stored value and the part in the cache keys.
 *
 * <p>A batch that was stored before an option existed has its default, so the default must be what irmill did then.
 */
public enum BatchOption {
    OPT(level(2).described("Level", "0, 1, 2, 3, s or z. The back end goes by it even if passes are given.")
            .offering("0", "1", "2", "3", "s", "z")
            .decides(IR, options -> options.passes() == null || options.level().isForSize())
            .decides(CODE)),

    PASSES(text("LIST", null)
            .described("Passes", "Run these passes, with commas between them, instead of the level's.")
            .decides(IR)),

    TARGET(text("T", null)
            .described("Target", "x86_64 or amdgpu. Default: by each module's triple.")
            .offering("", "x86_64", "amdgpu")
            .readBy(label -> Target.ofLabel(label).label())
            // Only this target gives its layout to a module that has none.
            .decides(READING, options -> options.target() == Target.AMDGPU)),

    MCPU(text("CPU", "")
            .described(
                    "Processor",
                    "The processor for functions that name none, such as x86-64-v3 or gfx1100."
                            + " The command line also takes native.")
            .matching("[A-Za-z0-9][\\w.+:-]{0,63}", "'%s' is not a processor's name")
            .decides(ADMISSION)
            // The passes ask the processor for their costs.
            .decides(IR)
            .decides(CODE)),

    PIC(toggle(true).described("PIC", "Make position-independent x86-64 code.").decides(CODE)),

    FUNCTION_SECTIONS(toggle(false)
            .described("Function sections", "Give each x86-64 function a section of its own.")
            .decides(CODE)),

    DATA_SECTIONS(toggle(false)
            .described("Data sections", "Give each x86-64 variable a section of its own.")
            .decides(CODE)),

    /** It decides which artifacts there are, and nothing in them. */
    EMIT(text("KINDS", "obj")
            .described("Emit", "Any of obj (the default), asm, ll and log.")
            .offering("obj", "obj,asm", "ll")
            .readBy(labels -> ArtifactKind.formatList(ArtifactKind.parseList(labels)))),

    PROVE(toggle(false)
            .described("Prove", "Check each function that the passes change with an SMT solver.")
            .decides(IR)),

    CACHE(toggle(true).described("Cache", "Take the results of earlier batches from the cache.")),

    /** Its name is in no key, since the hash of its programs is. */
    TOOLCHAIN(text("NAME", "")
            .described("Toolchain", "Use an LLVM that the operator registered.")
            .matching("[a-z0-9]{1,40}", "a toolchain's name has only lower-case letters and digits"));

    /** How a value is spelled. */
    public enum Type {
        /** An {@link Integer}, or the {@link String} "s" or "z", with flags such as {@code -O2}. */
        LEVEL,
        /** A {@link Boolean}, with the flags {@code --NAME} and {@code --no-NAME}. */
        TOGGLE,
        /** A {@link String}, or null if that is the default. */
        TEXT
    }

    private static final Pattern LEVEL = Pattern.compile("-?O?[0-3sz]");

    private final String label;
    private final OptionDeclaration row;

    BatchOption(OptionDeclaration row) {
        this.label = name().toLowerCase(Locale.ROOT).replace('_', '-');
        this.row = row;
    }

    /** The name of its flag, its parameter and its key in JSON. */
    public String label() {
        return label;
    }

    public Type type() {
        return row.type;
    }

    public @Nullable Object fallback() {
        return row.fallback;
    }

    public String title() {
        return row.title;
    }

    public String help() {
        return row.help;
    }

    public String valueName() {
        return row.valueName;
    }

    /** What the form offers; nothing if it takes any text. */
    public List<String> choices() {
        return row.choices;
    }

    /** Whether it can change what is in an artifact, given the compiler and the level. */
    public boolean isRefinement() {
        return row.type != Type.LEVEL && !row.decisions.isEmpty();
    }

    boolean decides(Decision decision, CompileOptions options) {
        Predicate<CompileOptions> when = row.decisions.get(decision);
        return when != null && when.test(options);
    }

    /** The flag that gives it this value. */
    public String flag(@Nullable Object value) {
        return switch (row.type) {
            case LEVEL -> "-O" + value;
            case TOGGLE -> (Boolean.TRUE.equals(value) ? "--" : "--no-") + label;
            case TEXT -> "--" + label + "=" + value;
        };
    }

    /** The value that a user or a stored batch spelled; the default for null. */
    @Nullable
    Object read(@Nullable Object spelled) {
        if (spelled == null || spelled.equals(row.fallback)) {
            return row.fallback;
        }
        String text = spelled.toString();
        return switch (row.type) {
            case LEVEL -> readLevel(text);
            case TOGGLE -> readToggle(text);
            case TEXT -> row.normalForm.apply(text);
        };
    }

    /** Reads {@code 2}, {@code O2} or {@code -O2}. */
    private Object readLevel(String text) {
        if (!LEVEL.matcher(text).matches()) {
            throw new IllegalArgumentException(label + " must be a level: 0, 1, 2, 3, s or z");
        }
        String last = text.substring(text.length() - 1);
        return Character.isDigit(last.charAt(0)) ? Integer.valueOf(last) : last;
    }

    private boolean readToggle(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "on", "yes", "1" -> true;
            case "false", "off", "no", "0" -> false;
            default -> throw new IllegalArgumentException(label + " must be true or false");
        };
    }
}
