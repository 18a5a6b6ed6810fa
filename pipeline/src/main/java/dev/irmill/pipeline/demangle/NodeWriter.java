package dev.irmill.pipeline.demangle;

import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Predicate;

/** Writes {@link Node}s, within limits on length, depth and work. */
final class NodeWriter {
    private static final int NO_PACK = -1;
    private static final int MOST_STEPS = 1 << 19;

    private final StringBuilder text = new StringBuilder();
    private int depth;
    private int steps;
    private int packIndex;
    private int packSize = NO_PACK;

    static String write(Node node) {
        NodeWriter out = new NodeWriter();
        out.whole(node);
        return out.text.toString();
    }

    void text(String more) {
        Mangled.require(text.append(more).length() <= Mangled.LONGEST_RESULT);
    }

    boolean endsWith(char last) {
        return !text.isEmpty() && text.charAt(text.length() - 1) == last;
    }

    void whole(Node node) {
        left(node);
        right(node);
    }

    void left(Node node) {
        enter();
        node.left(this);
        depth--;
    }

    void right(Node node) {
        enter();
        node.right(this);
        depth--;
    }

    boolean ask(Node node, Predicate<Node> question) {
        enter();
        boolean answer = question.test(node);
        depth--;
        return answer;
    }

    private void enter() {
        Mangled.require(++depth < Mangled.MAX_DEPTH && ++steps < MOST_STEPS);
    }

    /** Writes items with commas between those that come to anything. */
    void list(int count, IntConsumer item) {
        int start = text.length();
        for (int index = 0; index < count; index++) {
            int before = text.length();
            text(before == start ? "" : ", ");
            int after = text.length();
            item.accept(index);
            if (text.length() == after) {
                text.setLength(before);
            }
        }
    }

    /** The element of a pack whose turn it is. */
    Node currentOf(List<Node> pack) {
        packSize = packSize == NO_PACK ? pack.size() : packSize;
        return packIndex < pack.size() ? pack.get(packIndex) : Node.of();
    }

    /** How long the pack is shows only once the pattern has been written. */
    void expand(Node pattern) {
        int outerIndex = packIndex;
        int outerSize = packSize;
        int start = text.length();
        packIndex = 0;
        packSize = NO_PACK;
        whole(pattern);
        if (packSize == NO_PACK) {
            text("...");
        } else if (packSize == 0) {
            text.setLength(start);
        }
        for (packIndex = 1; packIndex < packSize; packIndex++) {
            text(", ");
            whole(pattern);
        }
        packIndex = outerIndex;
        packSize = outerSize;
    }
}
