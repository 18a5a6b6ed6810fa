package dev.irmill.pipeline.api;

import dev.irmill.pipeline.Failure;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What differs between two batches. Filters and paging narrow its items alone.
 *
 * @param totals by the figure's key, over the modules that have it in both batches
 * @param functionsDiffering in all, whatever the filters
 * @param groups the changes by pass and rule, the largest group first
 * @param notes what the comparison lacks, or leaves out
 * @param items the largest change first
 * @param globalsDiffering how many variables, aliases, settings and the like differ, whatever the filters
 * @param globals the first of them; {@code /compare/globals} pages through all
 * @param counters those of the toolchains' statistics that differ, the largest relative change first
 * @param costs what the toolchains' runs cost in all, and then in each top folder
 */
public record Comparison(
        Batch base,
        Batch head,
        Map<String, Total> totals,
        Modules modules,
        int functionsDiffering,
        List<ChangeGroup> groups,
        List<String> notes,
        List<FunctionChange> items,
        @Nullable String next,
        int globalsDiffering,
        List<GlobalChange> globals,
        List<Counter> counters,
        List<Cost> costs) {
    /** One of LLVM's statistics, summed over the modules that compiled in both batches. */
    public record Counter(String name, long base, long head) {}

    /**
     * What it cost to compile some modules.
     *
     * @param folder the first part of their names, {@code .} for those that have only one, or empty for all modules
     * @param unit instructions, if they were counted for every module, or else cpuNanos
     * @param spread twice the standard error of head / base, from how the modules scatter; null for a single module
     */
    public record Cost(
            String folder,
            int modules,
            String unit,
            long base,
            long head,
            @Nullable Double spread) {
        public static final String INSTRUCTIONS = "instructions";
        public static final String CPU_NANOS = "cpuNanos";
    }

    /** A module that only one of the batches has. */
    public record Lone(long id, String module, String state) {}
    /** One figure in the two batches. */
    public record Total(long base, long head) {
        public Total plus(Total other) {
            return new Total(base + other.base, head + other.head);
        }
    }

    /**
     * Modules are matched by name, whether they came as text or as bitcode.
     *
     * @param compared how many compiled in both batches
     * @param differing how many of those have a function that differs
     * @param newlyFailing those that fail in the head, and that the base compiled or lacks
     * @param failingDifferently those that fail in both, for another cause, as they do in the head
     */
    public record Modules(
            int compared,
            int differing,
            int onlyInBase,
            int onlyInHead,
            List<Failed> newlyFailing,
            List<Failed> newlyFixed,
            List<Failed> failingDifferently,
            List<Lone> added,
            List<Lone> removed) {}

    /** A module in the batch where it failed. */
    public record Failed(long id, String module, String kind, String message) {
        public static Failed of(ModuleItem module) {
            Failure error = Objects.requireNonNull(module.error());
            return new Failed(module.id(), module.name(), error.kind(), error.message());
        }
    }
}
