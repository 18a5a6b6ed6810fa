package dev.irmill.codegen.layout;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Orders machine blocks for speed: each is followed by its likeliest successor where that steals no better
 * fall-through, a loop's blocks stay together, and cold blocks go last.
 *
 * <p>It starts from a reverse post-order with each loop's blocks together.
 */
public final class BlockLayout {
    /** An edge that brings this share of its target's runs falls through, even if other predecessors must jump back. */
    private static final float DOMINANT_SHARE = 0.6f;

    /** A loop is aligned if it runs this often for each call. */
    private static final float HOT_LOOP = 2;

    private static final int LOOP_ALIGNMENT = 16;

    private final List<MachineBlock> blocks;
    private final int[] indices;

    /** By index: the last latch, for a loop's header; else -1. */
    private final int[] loopEnds;

    /** By index: the forward predecessors that are not placed yet, cold ones aside. */
    private final int[] waiting;

    private final boolean[] placed;
    private final List<MachineBlock> order;

    /** For each loop that is being placed: its header's index and its header's place in the order. */
    private final IntList openLoops = new IntList();

    private BlockLayout(MachineFunction function) {
        blocks = function.blocks();
        indices = new int[function.blockCount()];
        loopEnds = new int[blocks.size()];
        waiting = new int[blocks.size()];
        placed = new boolean[blocks.size()];
        order = new ArrayList<>(blocks.size());
        Arrays.fill(loopEnds, -1);
        for (int index = 0; index < blocks.size(); index++) {
            indices[blocks.get(index).id()] = index;
        }
        for (int index = 0; index < blocks.size(); index++) {
            MachineBlock block = blocks.get(index);
            for (int edge = 0; edge < block.successors().size() && !block.isCold(); edge++) {
                int target = indices[block.successors().get(edge).id()];
                if (target > index) {
                    waiting[target]++;
                } else {
                    loopEnds[target] = index;
                }
            }
        }
    }

    public static void run(MachineFunction function) {
        if (function.blocks().size() > 2) {
            function.setBlocks(new BlockLayout(function).place());
        }
    }

    private List<MachineBlock> place() {
        int[] firstUnplaced = new int[blocks.size() + 1];
        Arrays.setAll(
                firstUnplaced,
                index -> index < blocks.size() && blocks.get(index).isCold() ? index + 1 : index);
        int next = 0;
        while (next < blocks.size()) {
            append(next);
            firstUnplaced[next] = next + 1;
            while (!openLoops.isEmpty() && find(firstUnplaced, openHeader()) > loopEnds[openHeader()]) {
                closeLoop();
            }
            next = bestSuccessor(order.get(order.size() - 1), false);
            next = next >= 0 ? next : find(firstUnplaced, openLoops.isEmpty() ? 0 : openHeader());
        }
        openLoops.clear();
        for (int index = 0; index < blocks.size(); index++) {
            for (int at = index; at >= 0 && !placed[at]; at = bestSuccessor(blocks.get(at), true)) {
                placed[at] = true;
                order.add(blocks.get(at));
            }
        }
        return order;
    }

    /** The first index from this one on that is still to be placed, by a union-find with path halving. */
    private static int find(int[] firstUnplaced, int start) {
        int at = start;
        while (firstUnplaced[at] != at) {
            firstUnplaced[at] = firstUnplaced[firstUnplaced[at]];
            at = firstUnplaced[at];
        }
        return at;
    }

    private int openHeader() {
        return openLoops.get(openLoops.size() - 2);
    }

    private void append(int index) {
        MachineBlock block = blocks.get(index);
        placed[index] = true;
        if (loopEnds[index] >= 0) {
            openLoops.add(index);
            openLoops.add(order.size());
        }
        order.add(block);
        for (int edge = 0; edge < block.successors().size(); edge++) {
            waiting[indices[block.successors().get(edge).id()]]--;
        }
    }

    /** Rotates a loop whose test is at its top, so that each turn takes one branch less. */
    private void closeLoop() {
        int start = openLoops.removeLast();
        int headerIndex = openLoops.removeLast();
        MachineBlock header = blocks.get(headerIndex);
        MachineBlock bottom = order.get(order.size() - 1);
        if (start == 0
                || bottom == header
                || bottom.successors().size() != 1
                || header.successors().size() != 2) {
            return;
        }
        boolean exits = false;
        for (MachineBlock target : header.successors()) {
            exits |= !target.isCold() && indices[target.id()] > loopEnds[headerIndex];
        }
        if (exits && bottom.successors().get(0) == header && bottom.frequency() > header.frequency() / 2) {
            order.remove(start);
            order.add(header);
        }
    }

    private int bestSuccessor(MachineBlock block, boolean cold) {
        int limit = openLoops.isEmpty() ? blocks.size() : loopEnds[openHeader()];
        int best = -1;
        float most = -1;
        for (int edge = 0; edge < block.successors().size(); edge++) {
            MachineBlock target = block.successors().get(edge);
            int index = indices[target.id()];
            float frequency = block.edgeFrequency(edge);
            if (placed[index] || index > limit || target.isCold() != cold || target.isLandingPad()) {
                continue;
            }
            boolean dominant = frequency >= target.frequency() * DOMINANT_SHARE;
            boolean ready = cold ? target.predecessors().size() == 1 : waiting[index] == 0 || dominant;
            if (ready && (frequency > most || (frequency == most && index < best))) {
                best = index;
                most = frequency;
            }
        }
        return best;
    }

    /** Aligns the top of each hot loop, once the order is final. */
    public static void alignLoops(MachineFunction function) {
        if (function.source().prefersSize()) {
            return;
        }
        boolean[] passed = new boolean[function.blockCount()];
        for (MachineBlock block : function.blocks()) {
            passed[block.id()] = true;
            for (int edge = 0; edge < block.successors().size(); edge++) {
                MachineBlock target = block.successors().get(edge);
                boolean hot = !block.isCold() && target.frequency() >= HOT_LOOP;
                if (passed[target.id()] && hot && block.frequency() >= target.frequency() / 2) {
                    target.setAlignment(LOOP_ALIGNMENT);
                }
            }
        }
    }
}
