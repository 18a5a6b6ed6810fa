package dev.irmill.pipeline.summary;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** A result's statistics as they are stored: a JSON object of numbers. */
public final class Counters {
    /** The CPU time of a toolchain's programs. No name of LLVM's has a space. */
    public static final String CPU_NANOS = "cpu nanos";

    /** The instructions that they executed in user mode, where the kernel counts those. */
    public static final String INSTRUCTIONS = "executed instructions";

    /** What came of the functions that changed, in a batch that proves them. */
    public static final String PROVED = "functions proved";

    public static final String REFUTED = "functions refuted";
    public static final String UNDECIDED = "functions undecided";

    private Counters() {}

    /** Whether it says what a run cost, rather than what LLVM did. */
    public static boolean isCost(String name) {
        return name.equals(CPU_NANOS) || name.equals(INSTRUCTIONS);
    }

    static @Nullable String write(Map<String, Long> counters) {
        return counters.isEmpty() ? null : JsonMapper.shared().writeValueAsString(counters);
    }

    /** Adds the stored counters to some sums. */
    public static void addTo(Map<String, Long> sums, @Nullable String json) {
        if (json != null) {
            JsonMapper.shared()
                    .readTree(json)
                    .forEachEntry((name, value) -> sums.merge(name, value.asLong(), Long::sum));
        }
    }
}
