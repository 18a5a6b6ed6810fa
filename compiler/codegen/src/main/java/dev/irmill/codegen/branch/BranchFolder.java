package dev.irmill.codegen.branch;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Shrinks a function's control flow: merges identical ends of blocks, hoists identical beginnings, leads jumps past
 * blocks that only jump, and removes what cannot be reached.
 *
 * <p>It runs after register allocation and block layout, when "identical" can be read off opcodes and operands alone.
 * Memory annotations play no part in that; a merged instruction keeps what both sides' annotations say. Landing pads
 * and blocks whose address is taken keep their identity, and a call that may unwind names its pad, so it equals only a
 * call with the same pad.
 */
public final class BranchFolder {
    /** The pass's name, on every target. */
    public static final String NAME = "branch-folder";

    /**
     * What was done.
     *
     * @param bytesSaved by merging and hoisting, as {@link BranchTarget#size} counts them
     */
    public record Result(
            int tailsMerged, int instructionsHoisted, int jumpsThreaded, int blocksRemoved, int bytesSaved) {
        public boolean changed() {
            return tailsMerged + instructionsHoisted + jumpsThreaded + blocksRemoved > 0;
        }

        /** The counts that are not zero, under the names that the pass log uses. */
        public SortedMap<String, Integer> counts() {
            SortedMap<String, Integer> counts = new TreeMap<>(Map.of(
                    "tails-merged", tailsMerged,
                    "instructions-hoisted", instructionsHoisted,
                    "jumps-threaded", jumpsThreaded,
                    "blocks-removed", blocksRemoved,
                    "bytes-saved", bytesSaved));
            counts.values().removeIf(count -> count == 0);
            return counts;
        }
    }

    private final MachineFunction function;
    private final BranchTarget target;
    private int hoisted;
    private int threaded;
    private int removed;
    private int bytesSaved;

    private BranchFolder(MachineFunction function, BranchTarget target) {
        this.function = function;
        this.target = target;
    }

    /** Leaves the blocks' successors and predecessors current. */
    public static Result run(MachineFunction function, BranchTarget target) {
        if (function.blocks().size() == 1) {
            return new Result(0, 0, 0, 0, 0);
        }
        return new BranchFolder(function, target).run();
    }

    private Result run() {
        tidy();
        TailMerger merger = new TailMerger(function, target);
        merger.run();
        if (merger.merges() > 0) {
            tidy();
        }
        for (MachineBlock block : function.blocks()) {
            hoistHeads(block);
        }
        if (hoisted > 0) {
            tidy();
        }
        return new Result(merger.merges(), hoisted, threaded, removed, bytesSaved + merger.bytesSaved());
    }

    private void tidy() {
        threadJumps();
        function.recomputeEdges();
        removeUnreachable();
    }

    // Jumps to jumps

    private void threadJumps() {
        @Nullable MachineBlock[] destinations = new MachineBlock[function.blockCount()];
        for (MachineBlock block : function.blocks()) {
            IntList code = block.code();
            for (int i = 0; i < code.size(); i++) {
                threadOperands(code.get(i), destinations);
            }
            dropBranchesToJumpTarget(code);
        }
    }

    private void threadOperands(int instruction, @Nullable MachineBlock[] destinations) {
        for (int i = function.operandCount(instruction) - 1; i >= 0; i--) {
            long operand = function.operand(instruction, i);
            if (Operand.isBlock(operand)) {
                MachineBlock named = function.block(Operand.index(operand));
                MachineBlock destination = destinationOf(named, destinations);
                if (destination != named) {
                    function.setOperand(instruction, i, Operand.withIndex(operand, destination.id()));
                    threaded++;
                }
            }
        }
    }

    /** Where a chain of blocks that only jump ends. A cycle of them ends where it is entered. */
    private MachineBlock destinationOf(MachineBlock start, @Nullable MachineBlock[] destinations) {
        if (!onlyJumps(start)) {
            return start;
        }
        List<MachineBlock> chain = new ArrayList<>();
        MachineBlock at = start;
        while (destinations[at.id()] == null && onlyJumps(at)) {
            destinations[at.id()] = at;
            chain.add(at);
            at = function.block(Operand.index(function.operand(at.code().get(0), 0)));
        }
        MachineBlock end = Objects.requireNonNullElse(destinations[at.id()], at);
        for (MachineBlock link : chain) {
            destinations[link.id()] = end;
        }
        return end;
    }

    private boolean onlyJumps(MachineBlock block) {
        return block.code().size() == 1
                && function.opcode(block.code().get(0)) == target.jumpOpcode()
                && !isPinned(block);
    }

    private boolean isPinned(MachineBlock block) {
        return block.isLandingPad()
                || block.isAddressTaken()
                || block == function.blocks().get(0);
    }

    private void dropBranchesToJumpTarget(IntList code) {
        while (code.size() > 1 && function.opcode(code.last()) == target.jumpOpcode()) {
            int branch = code.get(code.size() - 2);
            if (!target.isConditionalBranch(function, branch) || blockOf(branch) != blockOf(code.last())) {
                return;
            }
            code.remove(code.size() - 2);
            threaded++;
        }
    }

    /** The id of the first block that an instruction names, or -1. */
    private int blockOf(int instruction) {
        for (int i = 0; i < function.operandCount(instruction); i++) {
            if (Operand.isBlock(function.operand(instruction, i))) {
                return Operand.index(function.operand(instruction, i));
            }
        }
        return -1;
    }

    private void removeUnreachable() {
        boolean[] reached = new boolean[function.blockCount()];
        Deque<MachineBlock> work = new ArrayDeque<>();
        for (MachineBlock block : function.blocks()) {
            if (block.isAddressTaken() || work.isEmpty()) {
                reached[block.id()] = true;
                work.add(block);
            }
        }
        while (!work.isEmpty()) {
            for (MachineBlock successor : work.pop().successors()) {
                if (!reached[successor.id()]) {
                    reached[successor.id()] = true;
                    work.push(successor);
                }
            }
        }
        int before = function.blocks().size();
        if (function.blocks().removeIf(block -> !reached[block.id()])) {
            removed += before - function.blocks().size();
            function.recomputePredecessors();
        }
    }

    // Identical beginnings

    private void hoistHeads(MachineBlock block) {
        IntList code = block.code();
        if (block.successors().size() != 2 || code.size() < 2 || function.opcode(code.last()) != target.jumpOpcode()) {
            return;
        }
        int branch = code.get(code.size() - 2);
        MachineBlock first = block.successors().get(0);
        MachineBlock second = block.successors().get(1);
        boolean soleExit = code.size() == 2 || blockOf(code.get(code.size() - 3)) < 0;
        if (!target.isConditionalBranch(function, branch) || !soleExit || !isOwned(first) || !isOwned(second)) {
            return;
        }
        int limit = Math.min(first.code().size(), second.code().size()) - 1;
        int count = 0;
        while (count < limit && canHoist(first.code().get(count), second.code().get(count), branch)) {
            int kept = first.code().get(count);
            TailMerger.mergeAnnotations(function, kept, second.code().get(count));
            function.setLocation(kept, null);
            code.insert(code.size() - 2, kept);
            bytesSaved += target.size(function, kept);
            count++;
        }
        if (count > 0) {
            first.setCode(TailMerger.suffix(first.code(), count));
            second.setCode(TailMerger.suffix(second.code(), count));
            hoisted += count;
        }
    }

    private boolean isOwned(MachineBlock successor) {
        return successor.predecessors().size() == 1 && !isPinned(successor);
    }

    private boolean canHoist(int instruction, int twin, int branch) {
        return function.isIdentical(instruction, twin)
                && blockOf(instruction) < 0
                && target.mayMerge(function, instruction)
                && target.mayPrecede(function, instruction, branch);
    }
}
