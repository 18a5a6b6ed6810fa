package dev.irmill.pipeline.text;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Names;
import java.util.List;

/**
 * A unified diff of two listings that is not fooled by renumbering.
 *
 * <p>Delete one instruction and every later {@code %12} becomes {@code %11}. So values are matched by structure, and
 * all lines are shown with the names that the head has for them.
 */
public final class ListingDiff {
    private static final int CONTEXT_LINES = 3;

    /** A diff's time grows with the product of the lengths. */
    private static final int MOST_LINES = 40_000;

    private final Listing base;
    private final Listing head;
    private final Correspondence names;
    private final StringBuilder out = new StringBuilder();

    private ListingDiff(Listing base, Listing head) {
        this.base = base;
        this.head = head;
        this.names = new Correspondence(base, head);
    }

    /**
     * Empty if there is no difference.
     *
     * @throws CompileException if the listings are too long
     */
    public static String between(Listing base, Listing head) {
        if (Math.min(base.lines.size(), head.lines.size()) > MOST_LINES) {
            throw CompileException.invalid("the function is over the limit of " + MOST_LINES + " lines for a diff");
        }
        ListingDiff diff = new ListingDiff(base, head);
        return diff.write(Edit.between(diff.names.baseHashes(), diff.names.headHashes()));
    }

    private String write(List<Edit> edits) {
        int start = 0;
        for (int end = 1; end <= edits.size(); end++) {
            if (end == edits.size()
                    || edits.get(end).baseStart() - edits.get(end - 1).baseEnd() > 2 * CONTEXT_LINES) {
                writeHunk(edits.subList(start, end));
                start = end;
            }
        }
        return out.toString();
    }

    private void writeHunk(List<Edit> edits) {
        Edit first = edits.get(0);
        Edit last = edits.get(edits.size() - 1);
        int lead = Math.min(CONTEXT_LINES, first.baseStart());
        int trail = Math.min(CONTEXT_LINES, head.lines.size() - last.headEnd());
        out.append("@@ -").append(range(first.baseStart() - lead, last.baseEnd() + trail));
        out.append(" +")
                .append(range(first.headStart() - lead, last.headEnd() + trail))
                .append(" @@\n");
        int shown = first.headStart() - lead;
        for (Edit edit : edits) {
            writeHead(' ', shown, edit.headStart());
            for (int i = edit.baseStart(); i < edit.baseEnd(); i++) {
                out.append('-').append(baseLine(i)).append('\n');
            }
            writeHead('+', edit.headStart(), edit.headEnd());
            shown = edit.headEnd();
        }
        writeHead(' ', shown, shown + trail);
    }

    private static String range(int start, int end) {
        return (start + 1) + "," + (end - start);
    }

    /** A block's label is written without its sigil. */
    private String baseLine(int index) {
        Line line = base.lines.get(index);
        String label = line.defines();
        if (label != null && label.startsWith("%") && Correspondence.isLabel(line)) {
            return Names.display(names.inHeadsNames(label).substring(1)) + ":";
        }
        return base.show(index, names::inHeadsNames);
    }

    private void writeHead(char sign, int start, int end) {
        for (int i = start; i < end; i++) {
            out.append(sign).append(Names.display(head.lines.get(i).text())).append('\n');
        }
    }
}
