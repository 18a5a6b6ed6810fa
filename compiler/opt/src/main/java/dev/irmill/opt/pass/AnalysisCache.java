package dev.irmill.opt.pass;

import dev.irmill.ir.Function;
import java.util.ArrayList;
import java.util.List;

/**
 * The results of one function's analyses.
 *
 * <p>A result goes when a block or an edge changes, at once, so that a pass may ask again after such an edit. Other
 * edits go unseen: after a pass that made any, the runner drops what the pass does not say it keeps.
 */
final class AnalysisCache {
    private record Entry<T>(Analysis<T> analysis, T result) {
        boolean agreesWith(PassContext fresh) {
            return analysis.agree(result, fresh.get(analysis));
        }
    }

    private final Function function;

    /** There are a handful, so a list beats a map. */
    private final List<Entry<?>> entries = new ArrayList<>();

    private int controlFlowVersion;

    AnalysisCache(Function function) {
        this.function = function;
    }

    @SuppressWarnings("unchecked") // An entry holds its own analysis's result.
    <T> T get(Analysis<T> analysis, PassContext context) {
        followControlFlow();
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).analysis() == analysis) {
                return (T) entries.get(i).result();
            }
        }
        T result = analysis.compute(context);
        entries.add(new Entry<>(analysis, result));
        return result;
    }

    private void followControlFlow() {
        if (controlFlowVersion != function.controlFlowVersion()) {
            controlFlowVersion = function.controlFlowVersion();
            entries.clear();
        }
    }

    void keepOnly(List<Analysis<?>> kept) {
        for (int i = entries.size() - 1; i >= 0; i--) {
            if (!kept.contains(entries.get(i).analysis())) {
                entries.remove(i);
            }
        }
    }

    /** Fails unless each result agrees with that of a context which starts with none. */
    void verify(PassContext fresh) {
        followControlFlow();
        for (Entry<?> entry : entries) {
            if (!entry.agreesWith(fresh)) {
                throw new IllegalStateException(
                        "stale analysis: " + entry.result().getClass().getSimpleName());
            }
        }
    }
}
