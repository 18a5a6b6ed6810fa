package dev.irmill.codegen.branch;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.MemoryAnnotation;
import dev.irmill.codegen.mir.Operand;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * Merges the identical ends of blocks: one block keeps the end, as a block of its own, and the others jump there.
 *
 * <p>A block's last instructions name all its successors, so blocks that end alike also leave alike, whether by a jump,
 * a branch or a return. The blocks are sorted into a trie, read backwards from their ends and built only as deep as two
 * still agree. Each instruction is looked at a bounded number of times.
 *
 * <p>Code gets no slower if the keeper falls through to its successor, because the others' jumps are only retargeted.
 * A merge that adds a jump to some path must save more, and is not made in a loop.
 */
final class TailMerger {
    private static final int WORTH_A_JUMP = 12;

    /** Blocks whose last {@code depth} instructions, of {@code bytes} bytes, are identical. */
    private record Group(List<MachineBlock> blocks, int depth, int bytes) {}

    private final MachineFunction function;
    private final BranchTarget target;
    private final boolean forSize;
    private final Deque<Group> work = new ArrayDeque<>();

    /** The layout, as the id of each block's follower and leader, or -1. */
    private final IntList following = new IntList();

    private final IntList preceding = new IntList();
    private final int jumpSize;
    private int merges;
    private int bytesSaved;

    TailMerger(MachineFunction function, BranchTarget target) {
        this.function = function;
        this.target = target;
        this.forSize = function.source().prefersSize();
        this.jumpSize = target.size(function, jumpTo(function.blocks().get(0)));
    }

    int merges() {
        return merges;
    }

    int bytesSaved() {
        return bytesSaved;
    }

    void run() {
        List<MachineBlock> blocks = function.blocks();
        for (int id = 0; id < function.blockCount(); id++) {
            following.add(-1);
            preceding.add(-1);
        }
        for (int i = 1; i < blocks.size(); i++) {
            link(blocks.get(i - 1).id(), blocks.get(i).id());
        }
        partition(new Group(blocks, 0, 0));
        while (!work.isEmpty()) {
            mergeOrPartition(deepen(work.pop()));
        }
        if (merges > 0) {
            List<MachineBlock> order = new ArrayList<>();
            for (int id = blocks.get(0).id(); id >= 0; id = following.get(id)) {
                order.add(function.block(id));
            }
            function.setBlocks(order);
        }
    }

    private void link(int first, int second) {
        following.set(first, second);
        if (second >= 0) {
            preceding.set(second, first);
        }
    }

    /** The instruction before a block's last {@code depth}, if it can be merged; else -1. */
    private int before(MachineBlock block, int depth) {
        IntList code = block.code();
        int instruction = depth < code.size() ? code.get(code.size() - 1 - depth) : -1;
        return instruction >= 0 && target.mayMerge(function, instruction) ? instruction : -1;
    }

    /** Queues the subgroups that agree on one more instruction. */
    private void partition(Group group) {
        long[] keys = new long[group.blocks().size()];
        int count = 0;
        for (int i = 0; i < keys.length; i++) {
            int instruction = before(group.blocks().get(i), group.depth());
            if (instruction >= 0) {
                keys[count++] = (long) function.hash(instruction) << Integer.SIZE | i;
            }
        }
        Arrays.sort(keys, 0, count);
        int start = 0;
        while (start < count) {
            int end = start + 1;
            while (end < count && keys[end] >> Integer.SIZE == keys[start] >> Integer.SIZE) {
                end++;
            }
            if (end - start > 1) {
                queueIdentical(group, Arrays.copyOfRange(keys, start, end));
            }
            start = end;
        }
    }

    private void queueIdentical(Group group, long[] keys) {
        int model = before(group.blocks().get((int) keys[0]), group.depth());
        List<MachineBlock> alike = new ArrayList<>();
        for (long key : keys) {
            MachineBlock block = group.blocks().get((int) key);
            if (function.isIdentical(model, before(block, group.depth()))) {
                alike.add(block);
            }
        }
        if (alike.size() > 1) {
            work.push(new Group(alike, group.depth() + 1, group.bytes() + target.size(function, model)));
        }
    }

    private Group deepen(Group group) {
        int depth = group.depth();
        int bytes = group.bytes();
        while (allAgree(group.blocks(), depth)) {
            bytes += target.size(function, before(group.blocks().get(0), depth));
            depth++;
        }
        return new Group(group.blocks(), depth, bytes);
    }

    private boolean allAgree(List<MachineBlock> blocks, int depth) {
        int model = before(blocks.get(0), depth);
        for (int i = 1; model >= 0 && i < blocks.size(); i++) {
            int other = before(blocks.get(i), depth);
            if (other < 0 || !function.isIdentical(model, other)) {
                return false;
            }
        }
        return model >= 0;
    }

    private void mergeOrPartition(Group group) {
        if (group.depth() == 1 && endsInJump(group.blocks().get(0))) {
            partition(group);
            return;
        }
        MachineBlock keeper = chooseKeeper(group);
        List<MachineBlock> merged = new ArrayList<>();
        List<MachineBlock> others = new ArrayList<>();
        for (MachineBlock block : group.blocks()) {
            boolean joins = block != keeper && canCut(block, group.depth()) && pays(group, block, keeper);
            (joins && canCut(keeper, group.depth()) ? merged : others).add(block);
        }
        if (merged.isEmpty()) {
            partition(group);
            return;
        }
        MachineBlock tail = cut(keeper, group.depth());
        for (MachineBlock block : merged) {
            join(block, tail);
            bytesSaved += group.bytes() - jumpSize;
        }
        others.remove(keeper);
        partition(new Group(others, group.depth(), group.bytes()));
        if (tail != keeper) {
            merged.add(keeper);
        }
        partition(new Group(merged, 1, jumpSize));
    }

    /** The block that falls through, or else the one that runs most often. */
    private MachineBlock chooseKeeper(Group group) {
        MachineBlock best = group.blocks().get(0);
        for (MachineBlock block : group.blocks()) {
            if (fallsThrough(block)) {
                return block;
            }
            best = block.frequency() > best.frequency() ? block : best;
        }
        return best;
    }

    private boolean endsInJump(MachineBlock block) {
        return function.opcode(block.code().last()) == target.jumpOpcode();
    }

    /** Whether one of the block's last two instructions names the block that follows it. */
    private boolean fallsThrough(MachineBlock block) {
        int next = following.get(block.id());
        return next >= 0 && jumpsTo(block, next);
    }

    private boolean jumpsTo(MachineBlock block, int id) {
        IntList code = block.code();
        for (int i = Math.max(0, code.size() - 2); i < code.size(); i++) {
            for (int index = 0; index < function.operandCount(code.get(i)); index++) {
                long operand = function.operand(code.get(i), index);
                if (Operand.isBlock(operand) && Operand.index(operand) == id) {
                    return true;
                }
            }
        }
        return false;
    }

    /** A block's conditional branches stay together with its jump. */
    private boolean canCut(MachineBlock block, int depth) {
        int position = block.code().size() - depth;
        return position == 0
                || !target.isConditionalBranch(function, block.code().get(position - 1));
    }

    private boolean pays(Group group, MachineBlock block, MachineBlock keeper) {
        int saved = group.bytes() - jumpSize;
        if (saved <= 0 || forSize || block.isCold()) {
            return saved > 0;
        }
        if (keeper.isCold()) {
            return false;
        }
        int leader = preceding.get(block.id());
        // A leader that falls into the block will fall into the next instead, if it branches there.
        boolean vanishes = block.code().size() == group.depth()
                && leader >= 0
                && (!jumpsTo(function.block(leader), block.id())
                        || jumpsTo(function.block(leader), following.get(block.id())));
        boolean retargeted = block.successors().size() == 1 && fallsThrough(keeper);
        if ((vanishes || retargeted) && !fallsThrough(block)) {
            return true;
        }
        return saved >= WORTH_A_JUMP && block.loopDepth() == 0;
    }

    /** The block that holds just the keeper's last instructions: a new one right after it, unless they are all. */
    private MachineBlock cut(MachineBlock keeper, int depth) {
        int position = keeper.code().size() - depth;
        if (position == 0 && !keeper.isLandingPad() && preceding.get(keeper.id()) >= 0) {
            return keeper;
        }
        MachineBlock tail = function.newBlock();
        tail.setCode(suffix(keeper.code(), position));
        tail.setFrequency(keeper.frequency());
        tail.setLoopDepth(keeper.loopDepth());
        tail.setCold(keeper.isCold());
        following.add(-1);
        preceding.add(-1);
        link(tail.id(), following.get(keeper.id()));
        link(keeper.id(), tail.id());
        keeper.code().truncate(position);
        keeper.code().add(jumpTo(tail));
        return tail;
    }

    private void join(MachineBlock block, MachineBlock tail) {
        IntList code = block.code();
        int position = code.size() - tail.code().size();
        for (int i = 0; i < tail.code().size(); i++) {
            mergeAnnotations(function, tail.code().get(i), code.get(position + i));
            function.noteMerge(tail.code().get(i), code.get(position + i));
        }
        code.truncate(position);
        code.add(jumpTo(tail));
        tail.setFrequency(tail.frequency() + block.frequency());
        merges++;
    }

    private int jumpTo(MachineBlock block) {
        return function.create(target.jumpOpcode(), Operand.block(block));
    }

    /** Leaves the kept instruction with what is true of both. */
    static void mergeAnnotations(MachineFunction function, int kept, int dropped) {
        function.setAnnotation(kept, MemoryAnnotation.merge(function.annotation(kept), function.annotation(dropped)));
    }

    static IntList suffix(IntList code, int start) {
        IntList rest = new IntList(code.size() - start);
        for (int i = start; i < code.size(); i++) {
            rest.add(code.get(i));
        }
        return rest;
    }
}
