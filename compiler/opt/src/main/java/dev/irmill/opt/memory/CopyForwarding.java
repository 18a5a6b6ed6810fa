package dev.irmill.opt.memory;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Block;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The {@code memcpyopt} pass: what reads a stack slot that was filled by a copy reads the original instead. Rust's moves
 * and C++'s temporaries leave chains of such slots, and {@code instcombine} erases each that is then only written.
 *
 * <p>It follows copies down a block and into the blocks that have no other predecessor. An original whose lifetime has
 * ended meanwhile loses its markers, and so lives on. Memory that others can reach is never fetched more often than it
 * was: a program may have copied it to check it and then use it.
 */
public final class CopyForwarding {
    private static final int MAX_TRACKED = 8;

    /** A slot without markers shares its bytes with no other, which would cost much for a large one. */
    private static final int MAX_PROLONGED_BYTES = 256;

    /** What a load says of its value, and not of the memory that it reads. */
    private static final Set<String> OF_THE_VALUE =
            Set.of("range", "nonnull", "noundef", "align", "dereferenceable", "dereferenceable_or_null");

    /** @param outlives whether a marker of the original has been passed since */
    private record Copy(Instruction call, Location slot, Location original, boolean outlives) {}

    private final PassContext context;
    private final AliasAnalysis alias;
    private final Map<Value, List<Instruction>> markers;
    private final Set<Value> prolonged = new LinkedHashSet<>();
    private final List<Copy> copies = new ArrayList<>();
    private boolean changed;

    private CopyForwarding(PassContext context) {
        this.context = context;
        this.alias = context.get(AliasAnalysis.ANALYSIS);
        this.markers = markersIn(context.function());
    }

    public static boolean run(Function function, PassContext context) {
        Instruction first = function.entry().first();
        return first != null
                && first.is(Opcode.ALLOCA)
                && fillsSlot(function)
                && new CopyForwarding(context).forwardAll();
    }

    private static boolean fillsSlot(Function function) {
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (isPlainCopy(at) && at.operand(0).is(Opcode.ALLOCA)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isPlainCopy(Instruction at) {
        return at.opcode() == Opcode.CALL && at.intrinsic().isMemoryCopy() && !Effects.isVolatileMemoryIntrinsic(at);
    }

    private static Map<Value, List<Instruction>> markersIn(Function function) {
        Map<Value, List<Instruction>> markers = new HashMap<>();
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (at.intrinsic().isLifetimeMarker()) {
                    markers.computeIfAbsent(at.operand(0), slot -> new ArrayList<>())
                            .add(at);
                }
            }
        }
        return markers;
    }

    private boolean forwardAll() {
        Map<Block, List<Copy>> atEnds = new HashMap<>();
        for (Block block : context.dominators().reversePostOrder()) {
            copies.clear();
            copies.addAll(atEnds.getOrDefault(block.singlePredecessor(), List.of()));
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (!at.opcode().isPure()) {
                    visit(at);
                }
            }
            if (!copies.isEmpty()) {
                atEnds.put(block, List.copyOf(copies));
            }
        }
        prolonged.forEach(slot -> markers.getOrDefault(slot, List.of()).forEach(Instruction::erase));
        return changed;
    }

    private void visit(Instruction at) {
        boolean isCopy = isPlainCopy(at);
        if (!copies.isEmpty() && (isCopy || (at.is(Opcode.LOAD) && at.isSimpleAccess()))) {
            forward(at, isCopy);
        }
        for (int i = copies.size() - 1; i >= 0; i--) {
            Copy copy = copies.get(i);
            if (at.intrinsic().isLifetimeMarker()
                    && at.operand(0) == copy.original().object()
                    && mayLiveOn(at)) {
                copies.set(i, new Copy(copy.call(), copy.slot(), copy.original(), true));
            } else if (alias.mayWrite(at, copy.slot()) || alias.mayWrite(at, copy.original())) {
                copies.remove(i);
            }
        }
        if (isCopy && at.operand(0) instanceof Instruction slot && slot.is(Opcode.ALLOCA)) {
            track(at, slot);
        }
    }

    private boolean mayLiveOn(Instruction marker) {
        long size = marker.operand(0) instanceof Instruction slot ? Allocas.fixedSize(slot, context.layout()) : -1;
        return size >= 0 && size <= MAX_PROLONGED_BYTES;
    }

    private void track(Instruction call, Instruction slot) {
        Location filled = alias.bulkSide(call, 0);
        Location original = alias.bulkSide(call, 1);
        int readers = slot.useCount() - markers.getOrDefault(slot, List.of()).size() - 1;
        if (filled.size() == Location.ANYWHERE
                || alias.mayOverlap(filled, original)
                || (readers > 1 && !alias.isPrivate(original.object()))) {
            return;
        }
        if (copies.size() == MAX_TRACKED) {
            copies.remove(0);
        }
        copies.add(new Copy(call, filled, original, false));
    }

    private void forward(Instruction reader, boolean isCopy) {
        int side = isCopy ? 1 : 0;
        Value pointer = reader.operand(side);
        Location read = isCopy ? alias.bulkSide(reader, 1) : alias.locationOf(reader);
        for (Copy copy : copies) {
            Value original = copy.call().operand(1);
            boolean isOnlyRead = pointer == copy.call().operand(0) && isCopy;
            if (copy.slot().covers(read)
                    && original.type() == pointer.type()
                    && (isOnlyRead || alias.isPrivate(copy.original().object()))
                    && !(isCopy && alias.mayOverlap(alias.locationOf(reader), copy.original()))) {
                redirect(reader, side, copy, read.offset() - copy.slot().offset());
                return;
            }
        }
    }

    private void redirect(Instruction reader, int side, Copy copy, long offset) {
        IrBuilder builder = IrBuilder.folding(context.function().module()).before(reader);
        reader.setOperand(side, builder.offset(copy.call().operand(1), offset, Flags.INBOUNDS));
        long promised =
                Math.max(1, copy.call().callSite().attributes().parameter(1).number(Attr.ALIGN));
        long alignment = Long.lowestOneBit(promised | offset);
        reader.setMetadata(reader.metadata().only(OF_THE_VALUE));
        if (reader.is(Opcode.LOAD)) {
            reader.setAlignment(alignment);
        } else {
            CallSite site = reader.callSite();
            AttributeSet aligned = AttributeSet.EMPTY.with(Attribute.of(Attr.ALIGN, Long.toString(alignment)));
            reader.setCallSite(site.withAttributes(site.attributes().withParameter(1, aligned)));
        }
        alias.refresh(reader);
        if (copy.outlives()) {
            prolonged.add(copy.original().object());
        }
        context.fired(Rewrite.FORWARD_COPY);
        changed = true;
    }
}
