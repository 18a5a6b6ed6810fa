package dev.irmill.ir;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An instruction. {@link Opcode} gives the layout of each one's operands; {@link Instructions} makes them.
 *
 * <p>It counts as a use of its operands, and as an edge to its successors, only while it stands in a block. One that is
 * made and never inserted leaves no trace.
 *
 * <p>Its debug records belong to its place in the block. They stay there when it is erased or moved away, and stand
 * before whatever is put in front of it.
 */
public final class Instruction extends Local {
    private static final Value[] NO_VALUES = {};
    private static final int ALIGNMENT_SHIFT = 24;
    private static final int FLAG_BITS = (1 << ALIGNMENT_SHIFT) - 1;
    private static final int ALIGNMENT_BITS = (Long.SIZE - 1) << ALIGNMENT_SHIFT;
    private static final int SETTLED = 1 << 30;
    private static final int HAS_RECORDS = 1 << 31;

    private int operandCount;
    /**
     * The {@link Flags}, then the logarithm of the alignment, {@link #SETTLED} and {@link #HAS_RECORDS}:
     * one word keeps the object small.
     */
    private int bits;

    /** Kept by {@link InstructionHash}; 0 until it is asked for, and after any change. */
    int shapeHash;

    private final Opcode opcode;

    // Passes wait for memory more than for anything else, and few instructions have a third operand. So two stand in
    // the instruction itself, and the fields that every walk reads come first.
    private @Nullable Value first;
    private @Nullable Value second;
    private @Nullable Instruction next;
    private @Nullable Block block;

    /** A {@link Predicate}, {@link Type}, {@link CallSite}, {@link Atomicity} or list of indices, by opcode. */
    @Nullable
    Object detail;

    private @Nullable Targets targets;

    /** The operands from the third on, at their own indices. */
    private Value[] further = NO_VALUES;

    private @Nullable Instruction previous;
    private Attachments metadata = Attachments.NONE;

    /** The location; or with {@link #HAS_RECORDS}, a {@link DebugInfo}. */
    private @Nullable Object debug;

    private record DebugInfo(@Nullable MetadataNode location, List<DebugRecord> records, boolean distinct) {}

    Instruction(Opcode opcode, Type type) {
        super(type);
        this.opcode = opcode;
    }

    Instruction(Opcode opcode, Type type, Value first) {
        this(opcode, type);
        this.first = first;
        this.operandCount = 1;
    }

    Instruction(Opcode opcode, Type type, Value first, Value second) {
        this(opcode, type);
        this.first = first;
        this.second = second;
        this.operandCount = 2;
    }

    Instruction(Opcode opcode, Type type, Value[] operands) {
        this(opcode, type);
        this.operandCount = operands.length;
        this.first = operands.length > 0 ? operands[0] : null;
        this.second = operands.length > 1 ? operands[1] : null;
        this.further = operands.length > 2 ? operands : NO_VALUES;
    }

    Instruction withTargets(Block... blocks) {
        targets = new Targets(blocks);
        return this;
    }

    /** An instruction like this one, with the same operands and targets, in no block and without debug records. */
    public Instruction copy() {
        return copyWithType(type());
    }

    /** A copy with another result type, whose operands the caller then sets to suit. */
    public Instruction copyWithType(Type type) {
        Instruction copy = new Instruction(opcode, type);
        copy.operandCount = operandCount;
        copy.first = first;
        copy.second = second;
        copy.further = operandCount > 2 ? Arrays.copyOf(further, operandCount) : NO_VALUES;
        copy.bits = bits & ~(SETTLED | HAS_RECORDS);
        copy.targets = targets == null ? null : targets.copy();
        copy.detail = detail;
        copy.metadata = metadata;
        copy.setLocation(location());
        copy.setName(name());
        EditJournal journal = journal();
        if (journal != null) {
            journal.originals.put(copy, this);
        }
        return copy;
    }

    public Opcode opcode() {
        return opcode;
    }

    public boolean isTerminator() {
        return opcode.isTerminator();
    }

    // Operands

    public int operandCount() {
        return operandCount;
    }

    public Value operand(int index) {
        Value value = stored(index);
        return value.replacement == null ? value : store(index, value.resolve());
    }

    @SuppressWarnings("NullAway") // An index below the count has an operand, and any other fails in the caller.
    private Value stored(int index) {
        if (index == 0) {
            return first;
        }
        return index == 1 ? second : further[index];
    }

    private Value store(int index, Value value) {
        changed();
        switch (index) {
            case 0 -> first = value;
            case 1 -> second = value;
            default -> further[index] = value;
        }
        return value;
    }

    public void setOperand(int index, Value value) {
        Value resolved = value.resolve();
        if (block != null) {
            countUse(operand(index), -1);
            countUse(resolved, 1);
        }
        store(index, resolved);
    }

    private static void countUse(Value value, int change) {
        if (value instanceof Local local) {
            local.uses += change;
        }
    }

    /**
     * Whether the peepholes have found nothing to do here, and no operand, flag or detail has changed since. A
     * replaced operand counts once it has been read. This is only a hint that saves work.
     */
    public boolean isSettled() {
        return (bits & SETTLED) != 0;
    }

    public void setSettled(boolean settled) {
        bits = settled ? bits | SETTLED : bits & ~SETTLED;
    }

    private void changed() {
        bits &= ~SETTLED;
        shapeHash = 0;
    }

    // Flags and details

    /** Bits of {@link Flags}. */
    public int flags() {
        return bits & FLAG_BITS;
    }

    /** Whether all of these flags are set. */
    public boolean has(int wanted) {
        return (bits & wanted) == wanted;
    }

    public void setFlags(int flags) {
        bits = (bits & ~FLAG_BITS) | (flags & FLAG_BITS);
        changed();
    }

    public void addFlags(int added) {
        setFlags(flags() | added);
    }

    public void clearFlags(int cleared) {
        setFlags(flags() & ~cleared);
    }

    /** The alignment in bytes of a memory access or an alloca. */
    public long alignment() {
        return 1L << ((bits & ALIGNMENT_BITS) >> ALIGNMENT_SHIFT);
    }

    public void setAlignment(long bytes) {
        bits = (bits & ~ALIGNMENT_BITS) | ((Long.numberOfTrailingZeros(bytes) << ALIGNMENT_SHIFT) & ALIGNMENT_BITS);
        changed();
    }

    public Predicate predicate() {
        return (Predicate) Objects.requireNonNull(detail);
    }

    public void setPredicate(Predicate predicate) {
        detail = predicate;
        changed();
    }

    /** The type that a GEP's first index steps over, or that an alloca holds. */
    public Type sourceType() {
        return (Type) Objects.requireNonNull(detail);
    }

    /** The path of an {@code extractvalue} or {@code insertvalue}. */
    @SuppressWarnings("unchecked")
    public List<Integer> indices() {
        return (List<Integer>) Objects.requireNonNull(detail);
    }

    public Atomicity atomicity() {
        return detail instanceof Atomicity atomicity ? atomicity : Atomicity.NONE;
    }

    /** For loads, stores and the atomic instructions. */
    public void setAtomicity(Atomicity atomicity) {
        detail = atomicity.ordering() == Ordering.NOT_ATOMIC ? null : atomicity;
        changed();
    }

    /** Whether a load or store is neither volatile nor atomic. */
    public boolean isSimpleAccess() {
        return detail == null && !has(Flags.VOLATILE);
    }

    /** The address of a load, store, {@code cmpxchg} or {@code atomicrmw}. */
    public Value pointer() {
        return operand(opcode == Opcode.STORE ? 1 : 0);
    }

    /** The type in memory of a load, store, {@code cmpxchg} or {@code atomicrmw}. */
    public Type accessType() {
        return switch (opcode) {
            case STORE -> operand(0).type();
            case CMPXCHG -> operand(1).type();
            default -> type();
        };
    }

    /** Whether both do the same to their operands: all is equal but operands, targets, metadata and optional flags. */
    public boolean isSameOperation(Instruction other) {
        return opcode == other.opcode
                && type() == other.type()
                && operandCount == other.operandCount
                && ((bits ^ other.bits) & ~(Flags.OPTIONAL | SETTLED | HAS_RECORDS)) == 0
                && Objects.equals(detail, other.detail);
    }

    // Calls

    public CallSite callSite() {
        return (CallSite) Objects.requireNonNull(detail);
    }

    public void setCallSite(CallSite site) {
        detail = site;
        changed();
    }

    public Value callee() {
        return operand(operandCount - 1);
    }

    /** The arguments are the first operands. */
    public int argumentCount() {
        return operandCount - 1 - callSite().bundleOperandCount();
    }

    /** The function that this calls by name with its own signature; null for other calls and other instructions. */
    public @Nullable Function calledFunction() {
        if (opcode.isCall() && detail instanceof CallSite site && callee() instanceof Symbol symbol) {
            return symbol.global instanceof Function function && function.type() == site.type() ? function : null;
        }
        return null;
    }

    /** The intrinsic that this calls, or {@link Intrinsic#NONE}. */
    public Intrinsic intrinsic() {
        Function function = calledFunction();
        return function == null ? Intrinsic.NONE : function.intrinsic();
    }

    /** Whether this call, or the function that it calls, has the function attribute. */
    public boolean callHas(Attr attribute) {
        Function function = calledFunction();
        return callSite().attributes().function().has(attribute) || (function != null && function.has(attribute));
    }

    /** Whether this call, or the function that it calls, has the attribute on that argument. */
    public boolean argumentHas(int index, Attr attribute) {
        Function function = calledFunction();
        return callSite().attributes().parameter(index).has(attribute)
                || (function != null && function.attributes().parameter(index).has(attribute));
    }

    // Successors and incoming edges

    Targets targets() {
        return Objects.requireNonNull(targets);
    }

    public int successorCount() {
        return targets == null || opcode == Opcode.PHI ? 0 : targets.count();
    }

    public Block successor(int index) {
        return targets().get(index);
    }

    /** Moves one edge. The phis at either end are the caller's to change. */
    public void setSuccessor(int index, Block target) {
        targets().set(this, index, target);
        controlFlowChanged();
    }

    /** Adds a case to a switch. */
    public void addCase(ConstantInt value, Block target) {
        addPair(value, target);
    }

    /** Removes the case at this operand index, 1 or more, by moving the last case there. */
    public void removeCase(int index) {
        removePair(index);
    }

    /** The block from which a phi's operand of this index comes. */
    public Block incomingBlock(int index) {
        return targets().get(index);
    }

    public void setIncomingBlock(int index, Block source) {
        targets().set(this, index, source);
    }

    /** The index of a phi's entry for this predecessor, or -1. */
    public int incomingIndex(Block source) {
        return targets().indexOf(source);
    }

    public Value incomingValue(Block source) {
        return operand(incomingIndex(source));
    }

    public void addIncoming(Value value, Block source) {
        addPair(value, source);
    }

    /** Removes a phi's entry by moving the last one there. */
    public void removeIncoming(int index) {
        removePair(index);
    }

    private void addPair(Value value, Block target) {
        if (operandCount >= Math.max(2, further.length)) {
            further = Arrays.copyOf(further, operandCount * 2);
        }
        Value resolved = value.resolve();
        store(operandCount++, resolved);
        if (block != null) {
            countUse(resolved, 1);
        }
        targets().add(this, target);
        controlFlowChanged();
    }

    private void removePair(int index) {
        if (block != null) {
            countUse(operand(index), -1);
        }
        store(index, stored(--operandCount));
        targets().remove(this, index);
        controlFlowChanged();
    }

    private void controlFlowChanged() {
        if (block != null && opcode != Opcode.PHI) {
            block.function().controlFlowVersion++;
        }
    }

    // Position

    public Block block() {
        return Objects.requireNonNull(block, "the instruction is in no block");
    }

    public Function function() {
        return block().function();
    }

    /** Whether it stands in no block: erased, replaced or not yet inserted. */
    public boolean isErased() {
        return block == null;
    }

    /** The next in the block. An erased instruction still gives the one that followed it. */
    public @Nullable Instruction next() {
        return next;
    }

    public @Nullable Instruction previous() {
        return previous;
    }

    /** Inserts this, which is in no block, and returns it. */
    public Instruction insertBefore(Instruction other) {
        enter(other.block(), other);
        RecordUpkeep.takeOver(this, other);
        return this;
    }

    /** Inserts this, which is in no block, and returns it. */
    public Instruction insertAfter(Instruction other) {
        enter(other.block(), other.next);
        return this;
    }

    /**
     * Moves this within its function. It keeps its id. If a pass moves it to another block, it loses its source line,
     * since a debugger that stopped there would seem to be in code that does not run. A call must keep its own.
     */
    public void moveBefore(Instruction other) {
        if (debug != null) {
            RecordUpkeep.leave(this);
            if (journal() != null && other.block != block && !opcode.isCall()) {
                setLocation(null);
            }
        }
        spliceBefore(other);
        RecordUpkeep.takeOver(this, other);
    }

    void spliceBefore(Instruction other) {
        join(block(), previous, next);
        link(other.block(), other);
    }

    /**
     * Moves this to the end of a block of its function, as when blocks are split or joined. It takes its debug records
     * along, and a terminator its edges.
     */
    public void moveToEnd(Block destination) {
        join(block(), previous, next);
        link(destination, null);
    }

    /** Takes this out of its block. Any users that it still has must be erased too. */
    public void erase() {
        Block home = block();
        for (int i = 0; i < operandCount; i++) {
            countUse(operand(i), -1);
        }
        if (debug != null) {
            RecordUpkeep.markIfWrite(this);
            RecordUpkeep.leave(this);
        }
        if (opcode.isTerminator()) {
            controlFlowChanged();
            home.formerTerminator = this;
            if (targets != null) {
                targets.disconnect();
            }
        }
        join(home, previous, next);
        home.function().instructionCount--;
        block = null;
    }

    @Override
    public void replaceWith(Value other) {
        EditJournal journal = journal();
        if (journal != null && journal.isAltered(this)) {
            journal.altered.add(other.resolve());
        }
        if (block != null) {
            erase();
        }
        super.replaceWith(other);
    }

    void enter(Block destination, @Nullable Instruction before) {
        if (block != null || replacement != null) {
            throw new IllegalStateException("the instruction is in a block already, or was replaced");
        }
        Function function = destination.function();
        id = function.valueCount++;
        function.instructionCount++;
        for (int i = 0; i < operandCount; i++) {
            countUse(operand(i), 1);
        }
        link(destination, before);
        if (targets != null && opcode != Opcode.PHI) {
            targets.connect(this);
        }
    }

    private void link(Block destination, @Nullable Instruction before) {
        block = destination;
        join(destination, before == null ? destination.last : before.previous, this);
        join(destination, this, before);
        if (before == null && destination.trailingRecords != null) {
            RecordUpkeep.takeOverTrailing(this);
        }
        if (opcode.isTerminator()) {
            controlFlowChanged();
        }
    }

    private static void join(Block home, @Nullable Instruction before, @Nullable Instruction after) {
        if (before == null) {
            home.first = after;
        } else {
            before.next = after;
        }
        if (after == null) {
            home.last = before;
        } else {
            after.previous = before;
        }
    }

    // Metadata

    /** The attachments other than {@code !dbg}. */
    public Attachments metadata() {
        return metadata;
    }

    public void setMetadata(Attachments metadata) {
        this.metadata = metadata;
    }

    /** The {@code !dbg} attachment: a {@code DILocation}. */
    public @Nullable MetadataNode location() {
        return hasRecords() ? debugInfo().location() : (MetadataNode) debug;
    }

    public void setLocation(@Nullable MetadataNode location) {
        setDebugInfo(location, debugRecords(), hasDistinctRecords());
    }

    /** The debug records that stand just before this instruction. */
    public List<DebugRecord> debugRecords() {
        return hasRecords() ? debugInfo().records() : List.of();
    }

    boolean hasRecords() {
        return (bits & HAS_RECORDS) != 0;
    }

    private DebugInfo debugInfo() {
        return (DebugInfo) Objects.requireNonNull(debug);
    }

    public void setDebugRecords(List<DebugRecord> debugRecords) {
        setDebugInfo(location(), debugRecords, false);
    }

    /** Sets records of which each describes another {@link DebugRecord.Subject}, if it describes a variable. */
    public void setDistinctRecords(List<DebugRecord> debugRecords) {
        setDebugInfo(location(), debugRecords, true);
    }

    /** Whether the records are still those that {@link #setDistinctRecords} gave. */
    public boolean hasDistinctRecords() {
        return hasRecords() && debugInfo().distinct();
    }

    /** Adds a debug record after those that it has. */
    public void addDebugRecord(DebugRecord record) {
        setDebugRecords(DebugRecord.join(debugRecords(), List.of(record)));
    }

    /** Says that an edit in place has changed the value that this computes, which debug records must then not show. */
    public void noteAltered() {
        if (block != null && function().journal != null) {
            function().journal.altered.add(this);
        }
    }

    @Nullable
    EditJournal journal() {
        return debug == null || block == null ? null : block.function().journal;
    }

    private void setDebugInfo(@Nullable MetadataNode location, List<DebugRecord> records, boolean distinct) {
        boolean any = !records.isEmpty();
        debug = any ? new DebugInfo(location, records, distinct) : location;
        bits = any ? bits | HAS_RECORDS : bits & ~HAS_RECORDS;
    }

    @Override
    public String toString() {
        String name = name();
        return opcode.keyword() + " " + (name != null ? "%" + Names.display(name) : "#" + id);
    }
}
