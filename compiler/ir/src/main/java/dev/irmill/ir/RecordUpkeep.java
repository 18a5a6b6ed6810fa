package dev.irmill.ir;

import java.util.List;

/** Keeps debug records at their place in a block while instructions come and go. A phi never has any. */
final class RecordUpkeep {
    private RecordUpkeep() {}

    /** Hands the records of an instruction that is about to leave its place to what follows it. */
    static void leave(Instruction leaving) {
        List<DebugRecord> records = leaving.debugRecords();
        if (records.isEmpty()) {
            return;
        }
        leaving.setDebugRecords(List.of());
        Instruction next = leaving.next();
        if (next != null) {
            next.setDebugRecords(DebugRecord.join(records, next.debugRecords()));
        } else {
            Block block = leaving.block();
            block.trailingRecords = DebugRecord.join(records, block.takeTrailingRecords());
        }
    }

    /** Gives an instruction the records of the one before which it was just put. */
    static void takeOver(Instruction placed, Instruction following) {
        if (following.hasRecords() && !placed.is(Opcode.PHI)) {
            placed.setDebugRecords(DebugRecord.join(following.debugRecords(), placed.debugRecords()));
            following.setDebugRecords(List.of());
        }
    }

    /** Gives an instruction that was just put last the records that waited at its block's end. */
    static void takeOverTrailing(Instruction last) {
        if (!last.is(Opcode.PHI)) {
            last.setDebugRecords(DebugRecord.join(last.block().takeTrailingRecords(), last.debugRecords()));
        }
    }

    /** Leaves a mark where a write to memory is erased, if the pass's journal asks for that. */
    static void markIfWrite(Instruction erased) {
        EditJournal journal = erased.journal();
        if (journal == null || !journal.marksErasedWrites) {
            return;
        }
        Intrinsic intrinsic = erased.intrinsic();
        if (erased.is(Opcode.STORE) || intrinsic.isMemoryCopy() || intrinsic.isMemorySet()) {
            journal.hasErasedWrites = true;
            erased.addDebugRecord(new DebugRecord(EditJournal.ERASED_WRITE, List.of(new Metadata.Wrapped(erased))));
        }
    }
}
