package dev.irmill.ir.cfg;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The dominator tree and reverse post-order of a function's reachable blocks.
 *
 * <p>It is built by the Semi-NCA algorithm, without recursion, and answers each query in constant time. It describes
 * the function as it was: {@link #isCurrent()} tells whether it still does. Later blocks count as unreachable.
 */
public final class Dominators {
    private static final int NONE = -1;

    private final Function function;
    private final int version;

    /** A block's number in the depth-first search, by id. All other arrays are indexed by that number. */
    private final int[] numbers;

    private final Block[] blocks;
    private final int[] searchParent;
    private final int[] idom;
    private final int[] orderIndex;
    private final int[] treeStart;
    private final int[] treeSize;
    private final int[] depth;
    private final List<Block> reversePostOrder;
    private final List<Block> treeOrder;
    private int count;

    public Dominators(Function function) {
        this.function = function;
        this.version = function.controlFlowVersion();
        int size = function.blockCount();
        numbers = new int[size];
        Arrays.fill(numbers, NONE);
        blocks = new Block[size];
        searchParent = new int[size];
        reversePostOrder = search();
        idom = immediateDominators();
        orderIndex = new int[count];
        treeStart = new int[count];
        treeSize = new int[count];
        depth = new int[count];
        treeOrder = numberTree();
    }

    /** Successors are searched last to first, so that the reverse post-order keeps a branch's first target first. */
    private List<Block> search() {
        Block[] order = new Block[blocks.length];
        int start = order.length;
        int[] unvisited = new int[blocks.length];
        int current = discover(function.entry(), NONE, unvisited);
        while (current != NONE) {
            if (unvisited[current] == 0) {
                order[--start] = blocks[current];
                current = searchParent[current];
                continue;
            }
            Block successor = blocks[current].successor(--unvisited[current]);
            if (numbers[successor.id()] == NONE) {
                current = discover(successor, current, unvisited);
            }
        }
        return Arrays.asList(start == 0 ? order : Arrays.copyOfRange(order, start, order.length));
    }

    private int discover(Block block, int parent, int[] unvisited) {
        numbers[block.id()] = count;
        blocks[count] = block;
        searchParent[count] = parent;
        unvisited[count] = block.successorCount();
        return count++;
    }

    private int[] immediateDominators() {
        if (count <= 2) {
            return searchParent;
        }
        int[] semi = new int[count];
        int[] ancestor = Arrays.copyOf(searchParent, count);
        int[] lowest = new int[count];
        int[] path = new int[count];
        for (int node = count - 1; node > 0; node--) {
            int best = searchParent[node];
            Block block = blocks[node];
            for (int i = 0; i < block.predecessorCount(); i++) {
                int source = numbers[block.predecessor(i).id()];
                if (source > node) {
                    best = Math.min(best, lowestSemiAbove(source, node, ancestor, lowest, path));
                } else if (source != NONE) {
                    best = Math.min(best, source);
                }
            }
            semi[node] = best;
            lowest[node] = best;
        }
        int[] result = Arrays.copyOf(searchParent, count);
        for (int node = 1; node < count; node++) {
            while (result[node] > semi[node]) {
                result[node] = result[result[node]];
            }
        }
        return result;
    }

    /** The least semidominator on the search tree's path up from a node, among nodes past the limit. */
    private static int lowestSemiAbove(int start, int limit, int[] ancestor, int[] lowest, int[] path) {
        int length = 0;
        for (int node = start; ancestor[node] > limit; node = ancestor[node]) {
            path[length++] = node;
        }
        while (length > 0) {
            int node = path[--length];
            lowest[node] = Math.min(lowest[node], lowest[ancestor[node]]);
            ancestor[node] = ancestor[ancestor[node]];
        }
        return lowest[start];
    }

    /** Gives each subtree a range of positions in the tree's pre-order, with siblings in reverse post-order. */
    private List<Block> numberTree() {
        Arrays.fill(treeSize, 1);
        for (int node = count - 1; node > 0; node--) {
            treeSize[idom[node]] += treeSize[node];
        }
        Block[] order = new Block[count];
        int[] nextChildStart = new int[count];
        for (int index = 0; index < count; index++) {
            int node = numbers[reversePostOrder.get(index).id()];
            orderIndex[node] = index;
            if (node != 0) {
                treeStart[node] = nextChildStart[idom[node]];
                nextChildStart[idom[node]] += treeSize[node];
                depth[node] = depth[idom[node]] + 1;
            }
            nextChildStart[node] = treeStart[node] + 1;
            order[treeStart[node]] = blocks[node];
        }
        return Arrays.asList(order);
    }

    public Function function() {
        return function;
    }

    public boolean isCurrent() {
        return version == function.controlFlowVersion();
    }

    /** The reachable blocks, each before its successors except along back edges. Callers must not change the list. */
    public List<Block> reversePostOrder() {
        return reversePostOrder;
    }

    /** The reachable blocks, each followed at once by all that it dominates. Callers must not change the list. */
    public List<Block> treeOrder() {
        return treeOrder;
    }

    public boolean isReachable(Block block) {
        return block.id() < numbers.length && numbers[block.id()] != NONE;
    }

    /** A reachable block's position in {@link #reversePostOrder()}. */
    public int orderIndex(Block block) {
        return orderIndex[numbers[block.id()]];
    }

    /** A reachable block's depth in the tree; the entry's is 0. */
    public int depth(Block block) {
        return depth[numbers[block.id()]];
    }

    /** A reachable block's immediate dominator; null for the entry. */
    public @Nullable Block idom(Block block) {
        int node = numbers[block.id()];
        return node == 0 ? null : blocks[idom[node]];
    }

    /** Whether every path to the second block passes the first, or they are one. False if either is unreachable. */
    public boolean dominates(Block above, Block below) {
        if (!isReachable(above) || !isReachable(below)) {
            return false;
        }
        int node = numbers[above.id()];
        int distance = treeStart[numbers[below.id()]] - treeStart[node];
        return distance >= 0 && distance < treeSize[node];
    }

    /** Whether every path to a block takes this edge. An edge that has a twin between the same blocks never does. */
    public boolean edgeDominates(Block source, Block target, Block below) {
        if (!dominates(target, below)) {
            return false;
        }
        int entries = 0;
        for (int i = 0; i < target.predecessorCount(); i++) {
            Block other = target.predecessor(i);
            if (other == source ? ++entries > 1 : isReachable(other) && !dominates(target, other)) {
                return false;
            }
        }
        return entries == 1;
    }

    /** The deepest block that dominates both of two reachable ones. */
    public Block commonDominator(Block first, Block second) {
        int node = numbers[first.id()];
        while (!dominates(blocks[node], second)) {
            node = idom[node];
        }
        return blocks[node];
    }
}
