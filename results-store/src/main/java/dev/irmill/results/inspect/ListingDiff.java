package dev.irmill.results.inspect;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.AbstractDelta;
import dev.irmill.results.Problems;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A unified diff of two listings that is not fooled by renumbering.
 *
 * <p>Delete one instruction and every later {@code %12} becomes {@code %11}. So lines are matched with local names,
 * labels and metadata numbers blanked out, and a matched line is shown once, as the head has it. A change that lies in
 * those names alone, such as swapped operands, then shows nothing; the caller asks for the exact diff in that case.
 */
final class ListingDiff {
    private static final int CONTEXT_LINES = 3;

    /** A diff's time grows with the product of the lengths. */
    private static final int MOST_LINES = 40_000;

    private static final Pattern NUMBERING = Pattern.compile(String.join(
            "|",
            "\\s+; preds = .*",
            "(?<=%)(?:\"[^\"]*\"|[-\\w$.]+)",
            "(?<=[!#])\\d+",
            "^(?:\"[^\"]*\"|[-\\w$.]+)(?=:)"));
    private static final Pattern LOCAL_LABEL = Pattern.compile("(?<=\\.L)[\\w$.]+");

    private ListingDiff() {}

    /**
     * The diff of a function's IR; empty if there is no difference.
     *
     * @param differs whether the fingerprints say that there is one
     */
    static String ofIr(String base, String head, boolean differs) {
        String blind = between(base, head, line -> NUMBERING.matcher(line).replaceAll(""));
        return blind.isEmpty() && differs ? between(base, head, line -> line) : blind;
    }

    static String ofAssembly(String base, String head) {
        return between(base, head, line -> LOCAL_LABEL.matcher(line).replaceAll(""));
    }

    private static String between(String baseText, String headText, UnaryOperator<String> key) {
        List<String> base = baseText.lines().toList();
        List<String> head = headText.lines().toList();
        if (Math.min(base.size(), head.size()) > MOST_LINES) {
            throw Problems.badRequest("the function is over the limit of " + MOST_LINES + " lines for a diff");
        }
        List<AbstractDelta<String>> deltas = DiffUtils.diff(
                        base.stream().map(key).toList(),
                        head.stream().map(key).toList(),
                        new MyersDiffWithLinearSpace<>())
                .getDeltas();
        StringBuilder out = new StringBuilder();
        int start = 0;
        for (int end = 1; end <= deltas.size(); end++) {
            if (end == deltas.size() || gap(deltas.get(end - 1), deltas.get(end)) > 2 * CONTEXT_LINES) {
                appendHunk(deltas.subList(start, end), base, head, out);
                start = end;
            }
        }
        return out.toString();
    }

    private static int gap(AbstractDelta<String> earlier, AbstractDelta<String> later) {
        return later.getSource().getPosition() - earlier.getSource().last() - 1;
    }

    private static void appendHunk(
            List<AbstractDelta<String>> deltas, List<String> base, List<String> head, StringBuilder out) {
        int lead = Math.min(CONTEXT_LINES, deltas.get(0).getSource().getPosition());
        int baseStart = deltas.get(0).getSource().getPosition() - lead;
        int headStart = deltas.get(0).getTarget().getPosition() - lead;
        int inBase = baseStart;
        int inHead = headStart;
        StringBuilder lines = new StringBuilder();
        // Deltas can touch, and a reader expects all of a run's removed lines before its added ones.
        StringBuilder added = new StringBuilder();
        for (AbstractDelta<String> delta : deltas) {
            int same = delta.getSource().getPosition() - inBase;
            if (same > 0) {
                lines.append(added);
                added.setLength(0);
            }
            append(' ', head.subList(inHead, inHead + same), lines);
            inBase += same;
            inHead += same;
            append('-', base.subList(inBase, inBase + delta.getSource().size()), lines);
            append('+', head.subList(inHead, inHead + delta.getTarget().size()), added);
            inBase += delta.getSource().size();
            inHead += delta.getTarget().size();
        }
        lines.append(added);
        int trail = Math.min(CONTEXT_LINES, head.size() - inHead);
        append(' ', head.subList(inHead, inHead + trail), lines);
        out.append("@@ -" + (baseStart + 1) + "," + (inBase + trail - baseStart));
        out.append(" +" + (headStart + 1) + "," + (inHead + trail - headStart) + " @@\n");
        out.append(lines);
    }

    private static void append(char sign, List<String> lines, StringBuilder out) {
        lines.forEach(line -> out.append(sign).append(line).append('\n'));
    }
}
