package dev.irmill.opt.sroa;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Replaces one slot by an alloca for each piece of its {@link Partition}, and each access by accesses of those. */
final class SlotSplitter {
    private static final int MAX_AGGREGATE_BYTES = 256;

    private final Slot slot;
    private final SlotUses uses;
    private final Deque<Slot> work;
    private final DataLayout layout;
    private final IrBuilder builder;
    private final List<Instruction> homes = new ArrayList<>();
    private List<Partition.Piece> pieces = List.of();

    /** Slots that gain accesses from this one's memcpys are added to the work. */
    SlotSplitter(Slot slot, SlotUses uses, Deque<Slot> work) {
        this.slot = slot;
        this.uses = uses;
        this.work = work;
        IrModule module = slot.alloca.function().module();
        this.layout = module.layout();
        this.builder = IrBuilder.folding(module);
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
        List<Partition.Piece> found = Partition.of(slot, layout);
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
        return home.insertBefore(slot.alloca);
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
                write(i, start, extract(instruction.operand(0), within, end - start));
            } else {
                loaded = place(loaded, read(i, start, end), within, access.end() - access.start());
            }
        }
        Type type = instruction.type();
        instruction.replaceWith(loaded == null ? type.poison() : builder.reinterpret(loaded, type));
    }

    private void rewriteBulk(Slot.Access access, int index, long start, long end) {
        Instruction call = access.instruction();
        Partition.Piece piece = pieces.get(index);
        long within = start - access.start();
        int otherSide = access.writes() ? 1 : 0;
        if (piece.type() == null) {
            shortenBulk(call, 1 - otherSide, homes.get(index), within, end - start);
        } else if (call.intrinsic().isMemorySet()) {
            write(index, start, repeat(call.operand(1), end - start));
        } else {
            Value other = address(call.operand(otherSide), within);
            long promised = Math.max(
                    1, call.callSite().attributes().parameter(otherSide).number(Attr.ALIGN));
            long alignment = DataLayout.alignmentAt(promised, within);
            if (access.writes()) {
                Type type = end - start == piece.size() ? piece.type() : integer(end - start);
                write(index, start, noted(builder.load(type, other, alignment)));
            } else {
                noted(builder.store(read(index, start, end), other, alignment));
            }
        }
    }

    /** The part of a memcpy or memset that falls on a piece that stays in memory. */
    private void shortenBulk(Instruction call, int side, Instruction home, long within, long length) {
        Type lengthType = call.operand(2).type();
        boolean copies = call.intrinsic().isMemoryCopy();
        Value other = copies ? address(call.operand(1 - side), within) : call.operand(1);
        Instruction part = call.copy();
        part.setCallSite(part.callSite().withAttributes(Attributes.EMPTY));
        part.setMetadata(Attachments.NONE);
        part.setOperand(side, home);
        part.setOperand(1 - side, other);
        part.setOperand(2, Constants.integer(lengthType, length));
        noted(builder.insert(part));
    }

    private Value read(int index, long start, long end) {
        Instruction home = homes.get(index);
        Value whole = builder.load(home.sourceType(), home, home.alignment());
        return extract(whole, start - pieces.get(index).start(), end - start);
    }

    private void write(int index, long start, Value value) {
        Instruction home = homes.get(index);
        Partition.Piece piece = pieces.get(index);
        long size = layout.storeSize(value.type());
        Value whole = value;
        if (size < piece.size()) {
            // The old contents may be poison, which must not spread to the new bytes.
            Value old = builder.unary(Opcode.FREEZE, read(index, piece.start(), piece.end()));
            long within = start - piece.start();
            Value hole = builder.not(place(null, integer(size).constant(-1), within, piece.size()));
            Value kept = builder.binary(Opcode.AND, builder.reinterpret(old, hole.type()), hole);
            whole = place(kept, value, within, piece.size());
        }
        builder.store(builder.reinterpret(whole, home.sourceType()), home, home.alignment());
    }

    /** Some bytes of a value as an integer, or the value itself if they are all of it. */
    private Value extract(Value value, long offset, long size) {
        long total = layout.storeSize(value.type());
        if (size == total) {
            return value;
        }
        Value bits = builder.reinterpret(value, integer(total));
        long shift = shiftOf(offset, size, total);
        return builder.resize(shift == 0 ? bits : builder.binary(Opcode.LSHR, bits, shift), integer(size), false);
    }

    /** Adds a part's bytes to an integer of so many bytes, in which they are still zero. */
    private Value place(@Nullable Value others, Value part, long offset, long total) {
        long size = layout.storeSize(part.type());
        if (size == total) {
            return part;
        }
        Value wide = builder.resize(builder.reinterpret(part, integer(size)), integer(total), false);
        long shift = shiftOf(offset, size, total);
        Value shifted = shift == 0 ? wide : builder.binary(Opcode.SHL, wide, shift);
        return others == null ? shifted : builder.binary(Opcode.OR, others, shifted);
    }

    private long shiftOf(long offset, long size, long total) {
        return Byte.SIZE * (layout.isBigEndian() ? total - offset - size : offset);
    }

    private Value repeat(Value oneByte, long count) {
        byte[] ones = new byte[Math.toIntExact(count)];
        Arrays.fill(ones, (byte) 1);
        IntType type = integer(count);
        return builder.binary(Opcode.MUL, builder.resize(oneByte, type, false), type.constant(new BigInteger(ones)));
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

    private IntType integer(long bytes) {
        return builder.types().integer(Math.toIntExact(bytes * Byte.SIZE));
    }
}
