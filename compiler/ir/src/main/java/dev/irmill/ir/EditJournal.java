package dev.irmill.ir;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The edits of one pass that can make a debug record untrue. A function has a journal only under {@code -g}. */
public final class EditJournal {
    /** The kind of a record that stands where a write to memory was erased, and holds it. It never outlives a pass. */
    public static final String ERASED_WRITE = "erased_write";

    final Set<Value> altered = new HashSet<>();
    final Map<Instruction, Instruction> originals = new LinkedHashMap<>();
    final boolean marksErasedWrites;
    boolean hasErasedWrites;

    public EditJournal(boolean marksErasedWrites) {
        this.marksErasedWrites = marksErasedWrites;
    }

    public boolean hasErasedWrites() {
        return hasErasedWrites;
    }

    /** Whether it now computes something else than the records that name it mean. */
    public boolean isAltered(Value value) {
        return !altered.isEmpty() && altered.contains(value);
    }

    /** By each copy that was made, the instruction that it was made of. */
    public Map<Instruction, Instruction> originals() {
        return originals;
    }
}
