package dev.irmill.opt.coro;

import dev.irmill.ir.Block;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Where each block of a coroutine stands in its life. */
final class Regions {
    private final Set<Block> entries = new HashSet<>();
    private final Set<Block> suspending = new HashSet<>();
    private final Set<Block> exits = new HashSet<>();
    private final Set<Block> resumed;
    private final Set<Block> beforeSuspension;
    private final Set<Block> afterEnd;

    Regions(Coroutine coroutine) {
        for (Suspension suspension : coroutine.suspensions) {
            suspending.add(suspension.block());
            entries.add(suspension.resumed());
            entries.add(suspension.destroyed());
        }
        coroutine.transfers.forEach(call -> exits.add(call.block()));
        List<Block> tails = new ArrayList<>();
        for (Instruction end : coroutine.ends) {
            exits.add(end.block());
            tails.add(end.block().successor(0));
        }
        resumed = reachedInPart(entries);
        beforeSuspension = closure(suspending, Block::predecessors);
        afterEnd = closure(tails, Regions::successorsOf);
    }

    /** Whether a later call of the coroutine starts here. */
    boolean isEntry(Block block) {
        return entries.contains(block);
    }

    /** Whether a later call of the coroutine may run this block. */
    boolean isResumed(Block block) {
        return resumed.contains(block);
    }

    boolean leadsToSuspension(Block block) {
        return beforeSuspension.contains(block);
    }

    /** Whether the first call may run this block when the frame is gone. */
    boolean isAfterEnd(Block block) {
        return afterEnd.contains(block);
    }

    /** Whether a later call returns at the end of this block. */
    boolean isExit(Block block) {
        return exits.contains(block);
    }

    /** The one successor that a later call takes from this block; -1 if it may take any. */
    int slotInPart(Block block) {
        if (suspending.contains(block)) {
            return Suspension.SUSPENDING;
        }
        Instruction end = block.terminator();
        if (end.is(Opcode.COND_BR) && end.operand(0) instanceof Instruction question && question.block() == block) {
            return switch (question.intrinsic()) {
                case CORO_END -> 0;
                case CORO_IS_IN_RAMP -> 1;
                default -> -1;
            };
        }
        return -1;
    }

    /** The blocks that a later call may run if it starts at one of these. */
    Set<Block> reachedInPart(Collection<Block> starts) {
        return closure(starts, block -> {
            if (isExit(block)) {
                return List.of();
            }
            int slot = slotInPart(block);
            return slot < 0 ? successorsOf(block) : List.of(block.successor(slot));
        });
    }

    static List<Block> successorsOf(Block block) {
        return IntStream.range(0, block.successorCount())
                .mapToObj(block::successor)
                .toList();
    }

    static Set<Block> closure(Collection<Block> starts, Function<Block, List<Block>> step) {
        Set<Block> reached = new HashSet<>(starts);
        Deque<Block> work = new ArrayDeque<>(reached);
        while (!work.isEmpty()) {
            for (Block next : step.apply(work.pop())) {
                if (reached.add(next)) {
                    work.push(next);
                }
            }
        }
        return reached;
    }
}
