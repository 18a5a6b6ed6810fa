package dev.irmill.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A basic block: phis, then other instructions, then a terminator.
 *
 * <p>Its predecessors follow from the terminators that name it and are always current. There is one for each edge, in
 * no particular order. Phis are not kept in step: whoever changes an edge changes them too.
 */
public final class Block implements Iterable<Instruction> {
    private static final Instruction[] NO_TERMINATORS = {};
    private static final int[] NO_SLOTS = {};

    int id = -1;

    @Nullable
    Instruction first;

    @Nullable
    Instruction last;

    /** The debug records after the last instruction, while there is no terminator. */
    @Nullable
    List<DebugRecord> trailingRecords;

    /** The last one that was erased. */
    @Nullable
    Instruction formerTerminator;

    private @Nullable String name;
    private @Nullable Function function;
    private @Nullable Block previous;
    private @Nullable Block next;
    private @Nullable BlockAddress address;

    // Each incoming edge is a terminator and a successor index. The terminator holds the edge's index here in turn,
    // so that an edge goes in constant time even from a block with 100,000 of them.
    private Instruction[] edgeSources = NO_TERMINATORS;
    private int[] edgeSlots = NO_SLOTS;
    private int edgeCount;

    /** A block in no function. It can be a branch target at once, and takes instructions once it is placed. */
    public Block(@Nullable String name) {
        this.name = name;
    }

    /** An index for side tables, below {@link Function#blockCount()}. */
    public int id() {
        return id;
    }

    public @Nullable String name() {
        return name;
    }

    public void setName(@Nullable String name) {
        this.name = name;
    }

    public Function function() {
        return Objects.requireNonNull(function, "the block is in no function");
    }

    /** False before the block is placed and after it is erased. */
    public boolean isPlaced() {
        return function != null;
    }

    public boolean isEntry() {
        return function != null && previous == null;
    }

    public @Nullable Block next() {
        return next;
    }

    public @Nullable Block previous() {
        return previous;
    }

    public @Nullable Instruction first() {
        return first;
    }

    public @Nullable Instruction last() {
        return last;
    }

    public boolean isTerminated() {
        return last != null && last.isTerminator();
    }

    public Instruction terminator() {
        if (last == null || !last.isTerminator()) {
            throw new IllegalStateException("the block has no terminator");
        }
        return last;
    }

    public boolean hasPhis() {
        return first != null && first.opcode() == Opcode.PHI;
    }

    /** The phis as they stand now, in a list that later changes leave alone. */
    public List<Instruction> phis() {
        if (!hasPhis()) {
            return List.of();
        }
        List<Instruction> phis = new ArrayList<>();
        for (Instruction at = first; at != null && at.opcode() == Opcode.PHI; at = at.next()) {
            phis.add(at);
        }
        return phis;
    }

    public Instruction firstNonPhi() {
        Instruction at = first;
        while (at != null && at.opcode() == Opcode.PHI) {
            at = at.next();
        }
        return Objects.requireNonNull(at, "the block has no terminator");
    }

    /** Whether only unwinding leads here. Edges into such a block cannot be split. */
    public boolean isExceptionPad() {
        return firstNonPhi().opcode().isExceptionPad();
    }

    /** The first instruction that others can be put before: past the phis and the exception pad. */
    public Instruction insertionPoint() {
        Instruction at = firstNonPhi();
        Instruction after = at.next();
        return at.opcode().isExceptionPad() && after != null ? after : at;
    }

    /** Walks the instructions. The one just returned may be erased or moved, and others put around it go unvisited. */
    @Override
    public Iterator<Instruction> iterator() {
        return new Iterator<>() {
            private @Nullable Instruction upcoming = first;

            @Override
            public boolean hasNext() {
                while (upcoming != null && upcoming.isErased()) {
                    upcoming = upcoming.next();
                }
                return upcoming != null;
            }

            @Override
            public Instruction next() {
                Instruction current = upcoming;
                if (current == null) {
                    throw new NoSuchElementException();
                }
                upcoming = current.next();
                return current;
            }
        };
    }

    /** Puts an instruction that is in no block at the end, and returns it. */
    public Instruction append(Instruction instruction) {
        instruction.enter(this, null);
        return instruction;
    }

    /** Puts an instruction that is in no block at the very start, as for a phi, and returns it. */
    public Instruction prepend(Instruction instruction) {
        instruction.enter(this, first);
        return instruction;
    }

    public int successorCount() {
        return terminator().successorCount();
    }

    public Block successor(int index) {
        return terminator().successor(index);
    }

    public int predecessorCount() {
        return edgeCount;
    }

    public Block predecessor(int index) {
        return edgeSources[Objects.checkIndex(index, edgeCount)].block();
    }

    /** Which successor of {@code predecessor(index)} this edge is. */
    public int predecessorSlot(int index) {
        return edgeSlots[Objects.checkIndex(index, edgeCount)];
    }

    /** The source of the only incoming edge; null if there are none or several. */
    public @Nullable Block singlePredecessor() {
        return edgeCount == 1 ? edgeSources[0].block() : null;
    }

    /** The source of each incoming edge, in a new list. */
    public List<Block> predecessors() {
        List<Block> sources = new ArrayList<>(edgeCount);
        for (int i = 0; i < edgeCount; i++) {
            sources.add(edgeSources[i].block());
        }
        return sources;
    }

    int addEdge(Instruction source, int slot) {
        if (edgeCount == edgeSources.length) {
            edgeSources = edgeCount == 0 ? new Instruction[2] : Arrays.copyOf(edgeSources, edgeCount * 2);
            edgeSlots = Arrays.copyOf(edgeSlots, edgeSources.length);
        }
        edgeSources[edgeCount] = source;
        edgeSlots[edgeCount] = slot;
        return edgeCount++;
    }

    /** Empties the list of edges, for a caller that connects every terminator again. */
    void forgetEdges() {
        edgeCount = 0;
    }

    void removeEdge(int index) {
        edgeCount--;
        edgeSources[index] = edgeSources[edgeCount];
        edgeSlots[index] = edgeSlots[edgeCount];
        edgeSources[index].targets().edgeMoved(edgeSlots[index], index);
    }

    /** The block's address, in the function that this symbol names or will name. Such a block is never removed. */
    public BlockAddress address(Symbol owner) {
        if (address == null) {
            address = new BlockAddress(owner, this);
            owner.hasBlockAddresses = true;
        }
        return address;
    }

    public boolean isAddressTaken() {
        return address != null;
    }

    /** Places the block at the end of a function, or moves it there. */
    public void appendTo(Function owner) {
        unlink();
        link(owner, owner.lastBlock, null);
    }

    /** Places the block after another, or moves it there. */
    public void placeAfter(Block other) {
        unlink();
        link(other.function(), other, other.next);
    }

    /** Places the block before another, or moves it there. */
    public void placeBefore(Block other) {
        unlink();
        link(other.function(), other.previous, other);
    }

    /** Moves all that this block holds to the start of another, which has no phis. */
    public void moveContentsInto(Block other) {
        Instruction start = Objects.requireNonNull(other.first);
        other.prependRecords(takeTrailingRecords());
        while (first != null) {
            first.spliceBefore(start);
        }
    }

    /**
     * Erases the instructions and takes the block out of its function. Successors' phis are left as they are. The source
     * variables that it assigned are not known in the blocks that it led to.
     */
    public void erase() {
        while (last != null) {
            last.erase();
        }
        Types types = function == null ? null : function.types();
        unlink();
        function = null;
        if (trailingRecords != null && types != null) {
            Map<DebugRecord.Subject, DebugRecord> left = new LinkedHashMap<>();
            for (DebugRecord record : takeTrailingRecords()) {
                if (record.describesVariable()) {
                    DebugRecord passed = record.isDeclare() ? record : record.unknown(types);
                    left.put(record.subject(), passed);
                }
            }
            List<DebugRecord> records = List.copyOf(left.values());
            survivingSuccessors().forEach(successor -> successor.prependRecords(records));
        }
    }

    /** The placed blocks that an erased one led to, also through other erased ones. */
    private List<Block> survivingSuccessors() {
        List<Block> surviving = new ArrayList<>();
        Set<Block> seen = new HashSet<>(List.of(this));
        Deque<Block> work = new ArrayDeque<>(List.of(this));
        while (!work.isEmpty()) {
            Instruction end = work.pop().formerTerminator;
            for (int slot = 0; end != null && slot < end.successorCount(); slot++) {
                Block successor = end.successor(slot);
                if (seen.add(successor)) {
                    (successor.isPlaced() ? surviving : work).add(successor);
                }
            }
        }
        return surviving;
    }

    List<DebugRecord> takeTrailingRecords() {
        List<DebugRecord> records = trailingRecords == null ? List.of() : trailingRecords;
        trailingRecords = null;
        return records;
    }

    /** Adds debug records to a block that has no terminator yet. They stand before the next instruction that it gets. */
    public void appendRecords(List<DebugRecord> records) {
        if (!records.isEmpty()) {
            trailingRecords = DebugRecord.join(takeTrailingRecords(), records);
        }
    }

    /** Puts debug records before all that the block has, past its phis and its exception pad. */
    public void prependRecords(List<DebugRecord> records) {
        Instruction at = first;
        while (at != null && (at.opcode() == Opcode.PHI || (at.opcode().isExceptionPad() && at.next() != null))) {
            at = at.next();
        }
        if (at != null) {
            at.setDebugRecords(DebugRecord.join(records, at.debugRecords()));
        } else if (!records.isEmpty()) {
            trailingRecords = DebugRecord.join(records, takeTrailingRecords());
        }
    }

    private void link(Function owner, @Nullable Block before, @Nullable Block after) {
        if (function != owner) {
            if (first != null) {
                throw new IllegalStateException("a block with instructions stays in its function");
            }
            function = owner;
            id = owner.blockCount++;
        }
        owner.controlFlowVersion++;
        join(owner, before, this);
        join(owner, this, after);
    }

    private void unlink() {
        if (function != null) {
            function.controlFlowVersion++;
            join(function, previous, next);
        }
    }

    private static void join(Function owner, @Nullable Block before, @Nullable Block after) {
        if (before == null) {
            owner.firstBlock = after;
        } else {
            before.next = after;
        }
        if (after == null) {
            owner.lastBlock = before;
        } else {
            after.previous = before;
        }
    }

    @Override
    public String toString() {
        return name != null ? "%" + Names.display(name) : "block " + id;
    }
}
