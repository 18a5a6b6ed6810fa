package dev.irmill.opt.sroa;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.EvaluatingFolder;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Replaces one slot by an alloca for each piece of its {@link Partition}, and each access by accesses of those. */
final class SlotSplitter {
    private static final int MAX_AGGREGATE_BYTES = 256;

    private final Slot slot;
    private final SlotUses uses;
    private final SlotVariables variables;
    private final Deque<Slot> work;
    private final DataLayout layout;
    private final IrBuilder builder;
    private final ValueParts parts;
    private final boolean exact;
    private final List<Instruction> homes = new ArrayList<>();
    private List<Partition.Piece> pieces = List.of();

    /** Slots that gain accesses from this one's memcpys are added to the work. */
    SlotSplitter(Slot slot, SlotUses uses, SlotVariables variables, Deque<Slot> work, boolean exact) {
        this.slot = slot;
        this.exact = exact;
        this.uses = uses;
        this.variables = variables;
        this.work = work;
        IrModule module = slot.alloca.function().module();
        this.layout = module.layout();
        this.builder = new IrBuilder(module, new EvaluatingFolder());
        this.parts = new ValueParts(builder);
    }

    /** Returns whether anything changed. */
    boolean split() {
        boolean unpacked = false;
        for (int i = 0; i < slot.accesses.size(); i++) {
            Slot.Access access = slot.accesses.get(i);
            if (!access.instruction().isErased()
                    && !access.isBulk()
                    && access.instruction().accessType().isAggregate()) {
                if (access.end() - access.start() > MAX_AGGREGATE_BYTES
                        || access.instruction().accessType().elementCount() > MAX_AGGREGATE_BYTES) {
                    return unpacked;
                }
                unpack(access.instruction());
                unpacked = true;
            }
        }
        slot.accesses.removeIf(access -> access.instruction().isErased());
        List<Partition.Piece> found = Partition.of(slot, layout, exact);
        if (found == null) {
            return unpacked;
        }
        pieces = found;
        for (Partition.Piece piece : pieces) {
            homes.add(makeHome(piece));
        }
        for (Slot.Access access : slot.accesses) {
            rewrite(access);
        }
        for (Instruction birth : slot.births()) {
            builder.before(birth);
            for (Instruction home : homes) {
                if (!home.sourceType().isAggregate()) {
                    builder.store(home.sourceType().undef(), home, home.alignment());
                }
            }
        }
        slot.erase();
        return true;
    }

    /** Turns the load or store of an aggregate into one for each element. */
    private void unpack(Instruction access) {
        Type type = access.accessType();
        builder.before(access);
        Value whole = access.opcode() == Opcode.LOAD ? type.poison() : access.operand(0);
        for (int i = 0; i < type.elementCount(); i++) {
            long offset = layout.offsetOf(type, i);
            Value pointer = address(access.pointer(), offset);
            long alignment = DataLayout.alignmentAt(access.alignment(), offset);
            if (access.opcode() == Opcode.LOAD) {
                whole = builder.insertValue(whole, noted(builder.load(type.elementAt(i), pointer, alignment)), i);
            } else {
                noted(builder.store(builder.extractValue(whole, i), pointer, alignment));
            }
        }
        access.replaceWith(
                access.opcode() == Opcode.LOAD ? whole : access.type().poison());
    }

    private Instruction makeHome(Partition.Piece piece) {
        Types types = builder.types();
        Type type = piece.type() != null ? piece.type() : types.array(types.i8(), piece.size());
        long alignment = DataLayout.alignmentAt(slot.alloca.alignment(), piece.start());
        int space = ((PointerType) slot.alloca.type()).addressSpace();
        Instruction home = Instructions.alloca(type, types.i32().constant(1), alignment, space);
        home.setName(slot.alloca.name());
        variables.split(slot, home.insertBefore(slot.alloca), piece.start(), piece.size());
        return home;
    }

    private void rewrite(Slot.Access access) {
        Instruction instruction = access.instruction();
        builder.before(instruction);
        Value loaded = null;
        for (int i = 0; i < pieces.size(); i++) {
            long start = Math.max(access.start(), pieces.get(i).start());
            long end = Math.min(access.end(), pieces.get(i).end());
            if (start >= end) {
                continue;
            }
            long within = start - access.start();
            if (access.isBulk()) {
                rewriteBulk(access, i, start, end);
            } else if (access.writes()) {
                write(i, start, parts.extract(instruction.operand(0), within, end - start));
            } else {
                boolean whole = start == access.start() && end == access.end();
                Value part = read(i, start, whole ? access.type() : parts.integer(end - start));
                loaded = parts.place(loaded, part, within, access.end() - access.start());
            }
        }
        Type type = instruction.type();
        instruction.replaceWith(loaded == null ? type.poison() : builder.reinterpret(loaded, type));
    }

    private void rewriteBulk(Slot.Access access, int index, long start, long end) {
        Instruction call = access.instruction();
        Type held = pieces.get(index).type();
        if (held == null) {
            shortenBulk(access, index, start, end);
            return;
        }
        if (!access.isCopy()) {
            write(index, start, parts.repeat(call.operand(1), end - start));
            return;
        }
        Type type = parts.typeOfPart(held, end - start);
        Constant constant = access.writes() ? access.copiedConstant(start, type, layout) : null;
        if (constant != null) {
            write(index, start, constant);
            return;
        }
        int otherSide = access.writes() ? 1 : 0;
        Value other = address(call.operand(otherSide), start - access.start());
        long alignment = alignmentOf(call, otherSide, start - access.start());
        if (access.writes()) {
            write(index, start, noted(builder.load(type, other, alignment)));
        } else {
            noted(builder.store(read(index, start, type), other, alignment));
        }
    }

    private static long alignmentOf(Instruction call, int side, long offset) {
        long promised = call.callSite().attributes().parameter(side).number(Attr.ALIGN);
        return DataLayout.alignmentAt(Math.max(1, promised), offset);
    }

    /** The part of a memcpy or memset that falls on a piece that stays in memory. */
    private void shortenBulk(Slot.Access access, int index, long start, long end) {
        Instruction call = access.instruction();
        int side = access.writes() ? 0 : 1;
        long within = start - access.start();
        Instruction part = call.copy();
        Attributes attributes = Attributes.EMPTY.withParameter(side, aligned(alignmentInHome(index, start)));
        part.setOperand(side, addressInHome(index, start));
        if (access.isCopy()) {
            attributes = attributes.withParameter(1 - side, aligned(alignmentOf(call, 1 - side, within)));
            part.setOperand(1 - side, address(call.operand(1 - side), within));
        }
        part.setOperand(2, Constants.integer(call.operand(2).type(), end - start));
        part.setCallSite(part.callSite().withAttributes(attributes));
        part.setMetadata(Attachments.NONE);
        noted(builder.insert(part));
    }

    private static AttributeSet aligned(long alignment) {
        return AttributeSet.EMPTY.with(Attribute.of(Attr.ALIGN, Long.toString(alignment)));
    }

    private Value addressInHome(int index, long start) {
        return builder.offset(homes.get(index), start - pieces.get(index).start(), Flags.INBOUNDS);
    }

    private long alignmentInHome(int index, long start) {
        return DataLayout.alignmentAt(
                homes.get(index).alignment(), start - pieces.get(index).start());
    }

    private Value read(int index, long start, Type type) {
        Partition.Piece piece = pieces.get(index);
        Type held = piece.type();
        if (held == null) {
            return builder.load(type, addressInHome(index, start), alignmentInHome(index, start));
        }
        Value whole = builder.load(held, homes.get(index), homes.get(index).alignment());
        return builder.reinterpret(parts.extract(whole, start - piece.start(), layout.storeSize(type)), type);
    }

    private void write(int index, long start, Value written) {
        // A machine's word may join this with its neighbours, and constant poison is the only kind that it still sees.
        Value value = !exact && written instanceof Constant ? builder.unary(Opcode.FREEZE, written) : written;
        Partition.Piece piece = pieces.get(index);
        Type held = piece.type();
        if (held == null) {
            builder.store(value, addressInHome(index, start), alignmentInHome(index, start));
            return;
        }
        if (layout.storeSize(value.type()) < piece.size()) {
            value = parts.insert(read(index, piece.start(), held), value, start - piece.start());
        }
        builder.store(
                builder.reinterpret(value, held),
                homes.get(index),
                homes.get(index).alignment());
    }

    private Value address(Value base, long offset) {
        Value address = builder.offset(base, offset, Flags.INBOUNDS);
        if (address != base && address instanceof Instruction gep) {
            uses.visit(gep);
        }
        return address;
    }

    private Instruction noted(Instruction access) {
        uses.visit(access);
        for (int i = 0; i < access.operandCount(); i++) {
            Slot other = uses.slotOf(access.operand(i));
            if (other != null && other != slot && work.peekLast() != other) {
                work.add(other);
            }
        }
        return access;
    }
}
