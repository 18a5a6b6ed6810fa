package dev.irmill.pipeline.summary;

import dev.irmill.ir.log.PassEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The states that one function went through in one stage: its pass log without the remarks.
 *
 * @param function empty for the module's variables
 * @param steps in the order of the pass list; never empty
 * @param deletion the step that deleted the function, if one did. It need not be the last: callees are optimized to the
 *     end before the inliner finds that it can drop them.
 */
public record Trail(
        String function, List<Step> steps, @Nullable Step deletion) {
    public Trail(String function, List<Step> steps) {
        this(function, steps, function.isEmpty() ? null : deletionAmong(steps));
    }

    /** One entry of the log. The components are those of {@link PassEntry}; {@code size} is its {@code after}. */
    public record Step(
            String pass,
            int step,
            int size,
            long fingerprint,
            Map<String, Integer> rules,
            List<String> inlined,
            Map<String, Long> figures,
            long bytesFingerprint) {

        public Step withFingerprint(long other) {
            return new Step(pass, step, size, other, rules, inlined, figures, bytesFingerprint);
        }

        public boolean isInput() {
            return pass.equals(PassEntry.INPUT);
        }

        public boolean isBackEnd() {
            return step >= PassEntry.BACK_END;
        }
    }

    /** Splits a log, which is in order of function and step, and leaves out entries that hold only remarks. */
    public static List<Trail> of(List<PassEntry> entries) {
        List<Trail> trails = new ArrayList<>();
        List<Step> steps = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            PassEntry entry = entries.get(i);
            if (steps.isEmpty() || changes(entry, steps.get(steps.size() - 1))) {
                steps.add(stepOf(entry));
            }
            if (i + 1 == entries.size() || !entries.get(i + 1).function().equals(entry.function())) {
                trails.add(new Trail(entry.function(), steps));
                steps = new ArrayList<>();
            }
        }
        return trails;
    }

    private static Step stepOf(PassEntry entry) {
        return new Step(
                PassNames.current(entry.pass()),
                entry.step(),
                entry.after(),
                entry.fingerprint(),
                entry.rules(),
                entry.inlined(),
                entry.figures(),
                entry.bytesFingerprint());
    }

    private static boolean changes(PassEntry entry, Step previous) {
        return entry.fingerprint() != previous.fingerprint()
                || entry.after() != previous.size()
                || !entry.rules().isEmpty()
                || !entry.figures().isEmpty();
    }

    /** Whether this is a function's trail, rather than that of the module's variables. */
    public boolean isFunction() {
        return !function.isEmpty();
    }

    public Step last() {
        return steps.get(steps.size() - 1);
    }

    /** The function's state before any pass; null if a pass made it, or in a back end's trail. */
    public @Nullable Step input() {
        return steps.get(0).isInput() ? steps.get(0) : null;
    }

    private static @Nullable Step deletionAmong(List<Step> steps) {
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (step.size() == 0 && !step.isBackEnd()) {
                return step;
            }
        }
        return null;
    }

    /** The last value that a back end gave for a measurement; 0 if it gave none. */
    long figure(String name) {
        for (int i = steps.size() - 1; i >= 0; i--) {
            Long value = steps.get(i).figures().get(name);
            if (value != null) {
                return value;
            }
        }
        return 0;
    }
}
