package dev.irmill.ir.debug;

import dev.irmill.ir.Block;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Instruction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps what a block says of source variables when control is about to go around it. */
public final class SkippedBlocks {
    private static final int MOST_LOOP_BLOCKS = 256;

    private SkippedBlocks() {}

    /**
     * Hands the records before a block's terminator on to its successors. They stay true in one that is entered only
     * from here, or else from a loop of its own that leaves the variable alone.
     */
    public static void passOnRecords(Block block) {
        List<DebugRecord> records = block.terminator().debugRecords();
        if (records.isEmpty()) {
            return;
        }
        block.terminator().setDebugRecords(List.of());
        for (int slot = 0; slot < block.successorCount(); slot++) {
            Set<DebugRecord.Variable> reassigned = assignedOnReturnTo(block.successor(slot), block);
            List<DebugRecord> passed = new ArrayList<>();
            for (DebugRecord record : records) {
                if (record.describesVariable()) {
                    boolean holds =
                            record.isDeclare() || (reassigned != null && !reassigned.contains(record.variable()));
                    passed.add(holds ? record : record.unknown(block.function().types()));
                }
            }
            block.successor(slot).prependRecords(passed);
        }
    }

    /** The variables that are assigned on the ways from a block back to itself; null if it has another entrance. */
    private static @Nullable Set<DebugRecord.Variable> assignedOnReturnTo(Block header, Block entrance) {
        Set<Block> loop = new HashSet<>(List.of(header));
        Deque<Block> work =
                new ArrayDeque<>(header.predecessorCount() > MOST_LOOP_BLOCKS ? List.of(entrance) : List.of());
        for (int edge = 0; edge < Math.min(header.predecessorCount(), MOST_LOOP_BLOCKS); edge++) {
            if (header.predecessor(edge) != entrance) {
                work.add(header.predecessor(edge));
            }
        }
        if (work.isEmpty()) {
            return Set.of();
        }
        while (!work.isEmpty()) {
            Block block = work.pop();
            if (block == entrance || block.isEntry() || loop.size() > MOST_LOOP_BLOCKS) {
                return null;
            }
            if (loop.add(block)) {
                work.addAll(block.predecessors());
            }
        }
        Set<DebugRecord.Variable> assigned = new HashSet<>();
        for (Block block : loop) {
            for (Instruction at : block) {
                at.debugRecords().stream()
                        .filter(DebugRecord::describesVariable)
                        .forEach(record -> assigned.add(record.variable()));
            }
        }
        return assigned;
    }
}
