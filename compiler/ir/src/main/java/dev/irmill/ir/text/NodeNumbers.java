package dev.irmill.ir.text;

import dev.irmill.ir.MetadataNode;
import java.util.ArrayList;
import java.util.List;

/** Numbers metadata nodes in the order in which they are added. With millions of them, a map's entries cost too much. */
final class NodeNumbers {
    static final int NONE = -1;

    private static final int FIRST_CAPACITY = 64;

    private final List<MetadataNode> nodes = new ArrayList<>();

    /** An open table. A slot is 0, or has a node's hash above its number plus one. */
    private long[] slots = new long[FIRST_CAPACITY];

    int size() {
        return nodes.size();
    }

    MetadataNode get(int number) {
        return nodes.get(number);
    }

    int numberOf(MetadataNode node) {
        int hash = node.hashCode();
        int mask = slots.length - 1;
        for (int at = hash & mask; slots[at] != 0; at = (at + 1) & mask) {
            int number = (int) slots[at] - 1;
            if (hashIn(slots[at]) == hash && nodes.get(number) == node) {
                return number;
            }
        }
        return NONE;
    }

    /** For a node that has no number yet. */
    void add(MetadataNode node) {
        nodes.add(node);
        if (2 * nodes.size() > slots.length) {
            long[] former = slots;
            slots = new long[2 * former.length];
            for (long slot : former) {
                if (slot != 0) {
                    place(slot);
                }
            }
        }
        place(((long) node.hashCode() << Integer.SIZE) | nodes.size());
    }

    private void place(long slot) {
        int mask = slots.length - 1;
        int at = hashIn(slot) & mask;
        while (slots[at] != 0) {
            at = (at + 1) & mask;
        }
        slots[at] = slot;
    }

    private static int hashIn(long slot) {
        return (int) (slot >> Integer.SIZE);
    }
}
