package dev.irmill.opt.debug;

import dev.irmill.ir.Block;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Value;
import dev.irmill.ir.debug.Records;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Lets variables outlive a loop's unrolling or vectorizing, through the phis that carry values out of the loop. */
public final class ExitRecords {
    private static final int MOST_BLOCKS = 8;

    private ExitRecords() {}

    /** Says of each variable that is seen to hold the phi's one value, on the only way into its block, that it is the phi. */
    public static void describe(Instruction phi) {
        Function function = phi.function();
        if (!Records.concern(function)) {
            return;
        }
        Value value = phi.operand(0);
        for (Instruction at : phi.block()) {
            at.setDebugRecords(Records.translate(at.debugRecords(), function, named -> named == value ? phi : named));
        }
        Set<DebugRecord.Variable> assignedLater = new HashSet<>();
        List<DebugRecord> holding = new ArrayList<>();
        Block block = phi.block().singlePredecessor();
        for (int walked = 0; block != null && walked < MOST_BLOCKS; walked++) {
            for (Instruction at = block.last(); at != null; at = at.previous()) {
                for (int i = at.debugRecords().size() - 1; i >= 0; i--) {
                    DebugRecord record = at.debugRecords().get(i);
                    if (record.describesVariable()
                            && assignedLater.add(record.variable())
                            && record.values().equals(List.of(value))) {
                        holding.add(record.withValues(List.of(phi)));
                    }
                }
            }
            block = block.singlePredecessor();
        }
        phi.block().prependRecords(holding);
    }
}
