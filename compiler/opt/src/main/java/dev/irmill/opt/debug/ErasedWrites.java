package dev.irmill.opt.debug;

import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.EditJournal;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.debug.Records;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.memory.Allocas;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hides a variable in memory from where a write to it was erased until it is written again. Its {@code declare} record
 * is repeated there.
 */
final class ErasedWrites {
    /** Of a larger variable, only a write of all of it is sure to cover an erased one. */
    private static final int MOST_BYTES = 1 << 12;

    private record Write(Value slot, BitSet bytes) {}

    private final Function function;
    private final DataLayout layout;
    private final Map<Value, Set<DebugRecord>> declares = new HashMap<>();
    private final Map<Value, BitSet> everStale = new HashMap<>();

    /** The bytes that are stale at the place that the walk of a block has reached. */
    private final Map<Value, BitSet> stale = new HashMap<>();

    private final Set<Value> copied;
    private final int firstNewId;

    private ErasedWrites(Function function, EditJournal journal, int firstNewId) {
        this.firstNewId = firstNewId;
        this.function = function;
        this.layout = function.module().layout();
        this.copied = new HashSet<>(journal.originals().values());
    }

    static void hideVariables(Function function, EditJournal journal, int firstNewId) {
        ErasedWrites writes = new ErasedWrites(function, journal, firstNewId);
        List<DebugRecord> marks = new ArrayList<>();
        Records.forEach(function, (at, record) -> {
            if (record.kind().equals(EditJournal.ERASED_WRITE)) {
                marks.add(record);
            } else if (record.isDeclare()
                    && record.describesVariable()
                    && record.values().size() == 1) {
                writes.declares
                        .computeIfAbsent(record.values().get(0).resolve(), slot -> new LinkedHashSet<>())
                        .add(record);
            }
        });
        for (DebugRecord mark : marks) {
            Write write = writes.erasedAt(mark);
            if (write != null) {
                writes.everStale
                        .computeIfAbsent(write.slot(), slot -> new BitSet())
                        .or(write.bytes());
            }
        }
        if (!writes.everStale.isEmpty()) {
            function.blocks().forEach(writes::rewrite);
        }
    }

    /** A write that was copied has only moved. */
    private @Nullable Write erasedAt(DebugRecord mark) {
        Instruction erased = (Instruction) mark.values().get(0);
        return copied.contains(erased) ? null : writeOf(erased, true);
    }

    /** Null unless it writes a declared variable. Where its extent is not known, it is taken as all or as nothing. */
    private @Nullable Write writeOf(Instruction instruction, boolean atMost) {
        boolean isBulk = instruction.intrinsic().isMemoryCopy()
                || instruction.intrinsic().isMemorySet();
        if (!isBulk && !instruction.is(Opcode.STORE)) {
            return null;
        }
        Value pointer = instruction.operand(isBulk ? 0 : 1);
        Value slot = Pointers.underlyingObject(pointer);
        if (!declares.containsKey(slot)) {
            return null;
        }
        long size = slot instanceof Instruction alloca ? Allocas.fixedSize(alloca, layout) : -1;
        long length = isBulk ? lengthOf(instruction) : layout.storeSize(instruction.accessType());
        Pointers.Displaced start = Pointers.strip(pointer, layout);
        boolean known = start.base() == slot && start.offset() >= 0 && length >= 0;
        BitSet bytes = new BitSet();
        if (known && length == size) {
            bytes.set(0, MOST_BYTES + 1);
        } else if (known && length <= MOST_BYTES && start.offset() <= MOST_BYTES - length) {
            bytes.set((int) start.offset(), (int) (start.offset() + length));
        } else if (atMost) {
            bytes.set(MOST_BYTES);
        }
        return new Write(slot, bytes);
    }

    private static long lengthOf(Instruction bulk) {
        return bulk.operand(2) instanceof ConstantInt length ? length.signed() : -1;
    }

    private void rewrite(Block block) {
        stale.clear();
        Write previous = null;
        for (Instruction at : block) {
            List<DebugRecord> records = new ArrayList<>();
            if (previous != null && refreshes(previous)) {
                records.addAll(Objects.requireNonNull(declares.get(previous.slot())));
            }
            for (DebugRecord record : at.debugRecords()) {
                if (record.kind().equals(EditJournal.ERASED_WRITE)) {
                    hide(erasedAt(record), at.previous(), records);
                } else if (!record.isDeclare() || record.values().stream().noneMatch(stale::containsKey)) {
                    records.add(record);
                }
            }
            at.setDebugRecords(records);
            previous = writeOf(at, false);
        }
    }

    /** Whether no stale byte is left after a write. One in another block may follow any erased write. */
    private boolean refreshes(Write write) {
        BitSet here = stale.get(write.slot());
        BitSet left = here != null ? here : everStale.get(write.slot());
        if (left == null) {
            return false;
        }
        boolean covered = covers(write, left);
        left.andNot(here != null ? write.bytes() : new BitSet());
        if (covered) {
            stale.remove(write.slot());
        }
        return covered;
    }

    private static boolean covers(Write write, BitSet bytes) {
        return bytes.stream().allMatch(write.bytes()::get);
    }

    /** A write right after a new one of the same bytes was only replaced by that. */
    private void hide(@Nullable Write erased, @Nullable Instruction previous, List<DebugRecord> records) {
        Write made = previous != null && previous.id() >= firstNewId ? writeOf(previous, false) : null;
        if (erased == null || (made != null && made.slot() == erased.slot() && covers(made, erased.bytes()))) {
            return;
        }
        stale.computeIfAbsent(erased.slot(), slot -> new BitSet()).or(erased.bytes());
        Objects.requireNonNull(declares.get(erased.slot()))
                .forEach(declare -> records.add(declare.unknown(function.types())));
    }
}
