package dev.irmill.opt.peephole.access;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.memory.TypeTag;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import org.jspecify.annotations.Nullable;

/** Loads and stores, against the few accesses just before them in their block. Value numbering looks further. */
public final class MemoryRewrites {
    private static final int MAX_SCANNED = 8;

    private MemoryRewrites() {}

    public static @Nullable Value combineLoad(Instruction load, Rewriter rewriter) {
        if (!load.isSimpleAccess()) {
            return null;
        }
        Value available = availableValue(load, rewriter);
        if (available != null) {
            return rewriter.fired(
                    Rewrite.LOAD_AVAILABLE, rewriter.builder().cast(Opcode.BITCAST, available, load.type()));
        }
        Instruction choice = Forms.as(load.pointer(), Opcode.SELECT);
        for (int arm = 1; arm <= 2 && choice != null; arm++) {
            if (Forms.isZero(choice.operand(arm)) && !Pointers.isNullValid(choice, rewriter.function())) {
                return rewriter.fired(
                        Rewrite.LOAD_NOT_FROM_NULL, rewriter.setOperand(load, 0, choice.operand(3 - arm)));
            }
        }
        Constant contents = Pointers.constantContents(Pointers.underlyingObject(load.pointer()));
        if (contents != null && contents.isZero() && load.type().kind() != Type.Kind.X86_AMX) {
            return rewriter.fired(Rewrite.LOAD_FROM_ZEROS, load.type().zero());
        }
        return null;
    }

    private static @Nullable Value availableValue(Instruction load, Rewriter rewriter) {
        Value pointer = load.pointer();
        Instruction at = load.previous();
        for (int scanned = 0; at != null && scanned < MAX_SCANNED; scanned++) {
            if (at.opcode() == Opcode.LOAD || at.opcode() == Opcode.STORE) {
                if (!at.isSimpleAccess()) {
                    return null;
                }
                Value value = at.opcode() == Opcode.LOAD ? at : at.operand(0);
                if (at.pointer() == pointer && canStandFor(value, load, rewriter.layout())) {
                    return at.opcode() == Opcode.STORE || isPoisonNoMoreOften(at, load) ? value : null;
                }
                if (at.opcode() == Opcode.STORE && !areApart(at, load, rewriter.layout())) {
                    return null;
                }
            } else if (!at.opcode().isPure() && Effects.mayWrite(at)) {
                return fillsSlotFor(at, load, rewriter.layout()) ? loadAtSource(at, load, rewriter) : null;
            }
            at = at.previous();
        }
        return null;
    }

    /** Whether a memcpy writes a stack slot just as the load reads it, which is how C spells an unaligned load. */
    private static boolean fillsSlotFor(Instruction copy, Instruction load, DataLayout layout) {
        return copy.intrinsic().isMemoryCopy()
                && !Effects.isVolatileMemoryIntrinsic(copy)
                && copy.operand(0) == load.pointer()
                && load.pointer().is(Opcode.ALLOCA)
                && !load.type().isScalable()
                && copy.operand(2) instanceof ConstantInt length
                && length.unsigned() == layout.storeSize(load.type());
    }

    private static Value loadAtSource(Instruction copy, Instruction load, Rewriter rewriter) {
        long alignment = Math.max(1, copy.callSite().attributes().parameter(1).number(Attr.ALIGN));
        return rewriter.insertBefore(copy, Instructions.load(load.type(), copy.operand(1), alignment));
    }

    private static boolean canStandFor(Value value, Instruction load, DataLayout layout) {
        Type from = value.type();
        Type to = load.type();
        if (from == to) {
            return true;
        }
        return from.scalarBits() != 0
                && to.scalarBits() != 0
                && !from.isScalable()
                && !to.isScalable()
                && layout.sizeInBits(from) == layout.sizeInBits(to)
                && layout.sizeInBits(to) % Byte.SIZE == 0;
    }

    /** Whether neither wider lanes nor metadata can make the earlier load poison where the later one is not. */
    private static boolean isPoisonNoMoreOften(Instruction earlier, Instruction later) {
        if (earlier.type() != later.type()
                && later.type().scalarBits() % earlier.type().scalarBits() != 0) {
            return false;
        }
        Attachments metadata = earlier.metadata();
        boolean promises =
                metadata.has("range") || metadata.has("nonnull") || metadata.has("align") || metadata.has("nofpclass");
        return !promises || metadata.has("noundef") || metadata.equals(later.metadata());
    }

    private static boolean areApart(Instruction first, Instruction second, DataLayout layout) {
        if (first.accessType().isScalable() || second.accessType().isScalable()) {
            return false;
        }
        Pointers.Displaced one = Pointers.strip(first.pointer(), layout);
        Pointers.Displaced other = Pointers.strip(second.pointer(), layout);
        if (one.base() != other.base()) {
            return isObject(one.base()) && isObject(other.base());
        }
        long distance = Pointers.wrap(other.offset() - one.offset(), one.base(), layout);
        boolean near = distance == (int) distance;
        return near
                && (distance >= layout.storeSize(first.accessType())
                        || -distance >= layout.storeSize(second.accessType()));
    }

    private static boolean isObject(Value base) {
        return base.is(Opcode.ALLOCA) || (base instanceof Symbol symbol && symbol.asVariable() != null);
    }

    public static @Nullable Value combineStore(Instruction store, Rewriter rewriter) {
        if (!store.isSimpleAccess()) {
            return null;
        }
        if (store.operand(0) instanceof Poison) {
            return rewriter.fired(Rewrite.STORE_POISON, rewriter.erase(store));
        }
        boolean unread = true;
        boolean unwritten = true;
        Instruction at = store.previous();
        for (int scanned = 0; at != null && scanned < MAX_SCANNED && (unread || unwritten); scanned++) {
            boolean access = at.opcode() == Opcode.LOAD || at.opcode() == Opcode.STORE;
            if (access ? !at.isSimpleAccess() : !at.opcode().isPure()) {
                return null;
            }
            if (access && at.pointer() == store.pointer()) {
                if (at == store.operand(0) && unwritten && TypeTag.areSame(at, store)) {
                    return rewriter.fired(Rewrite.STORE_OF_LOADED, rewriter.erase(store));
                }
                if (at.opcode() == Opcode.STORE && unread && at.accessType() == store.accessType()) {
                    rewriter.erase(at);
                    rewriter.fired(Rewrite.STORE_OVERWRITTEN);
                    return store;
                }
            }
            unread &= at.opcode() != Opcode.LOAD;
            unwritten &= at.opcode() != Opcode.STORE;
            at = at.previous();
        }
        return null;
    }
}
