package dev.irmill.pipeline.text;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.AbstractDelta;
import java.util.ArrayList;
import java.util.List;

/** A run of one list's elements that another has others in place of. */
record Edit(int baseStart, int removed, int headStart, int added) {
    /** The fewest that lead from one list to the other. No two touch. */
    static <T> List<Edit> between(List<T> base, List<T> head) {
        List<Edit> edits = new ArrayList<>();
        for (AbstractDelta<T> delta :
                DiffUtils.diff(base, head, new MyersDiffWithLinearSpace<>()).getDeltas()) {
            Edit edit = new Edit(
                    delta.getSource().getPosition(),
                    delta.getSource().size(),
                    delta.getTarget().getPosition(),
                    delta.getTarget().size());
            if (!edits.isEmpty() && edits.get(edits.size() - 1).baseEnd() == edit.baseStart) {
                Edit last = edits.remove(edits.size() - 1);
                edit = new Edit(last.baseStart, last.removed + edit.removed, last.headStart, last.added + edit.added);
            }
            edits.add(edit);
        }
        return edits;
    }

    int baseEnd() {
        return baseStart + removed;
    }

    int headEnd() {
        return headStart + added;
    }
}
