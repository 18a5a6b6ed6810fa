package dev.irmill.opt.sroa;

import dev.irmill.ir.Constant;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The accesses of some bytes of a slot, and the type of value that can stand for those bytes.
 *
 * <p>Memory holds poison byte by byte, and holds a pointer with its provenance. A value is poison as a whole, or a
 * vector lane by lane, and is either a pointer or a number. So bytes that a vector touches become a vector whose lanes
 * no access divides. And no type at all can relay unknown bytes from one memcpy to another: a tag beside poison
 * padding would arrive as poison. Such bytes wait in memory until the other side of either copy has been split, or
 * else for {@link ScalarReplacement#runForMachine}.
 */
final class PieceUses {
    private static final int MAX_LANES = 256;

    private final List<Slot.Access> accesses = new ArrayList<>();
    private final List<Slot.Access> typed = new ArrayList<>();
    private final long start;
    private final long end;
    private final DataLayout layout;
    private final Types types;

    /** The most bytes at a time that no access and no lane of an access divides. */
    private long grain;

    private boolean read;
    private boolean copiedOut;
    private boolean hasVector;

    PieceUses(Slot slot, long start, long end, DataLayout layout) {
        this.start = start;
        this.end = end;
        this.layout = layout;
        this.types = slot.alloca.type().types();
        this.grain = end - start;
        for (Slot.Access access : slot.accesses) {
            if (Math.max(access.start(), start) < Math.min(access.end(), end)) {
                note(access);
            }
        }
    }

    private void note(Slot.Access access) {
        accesses.add(access);
        read |= !access.writes();
        copiedOut |= !access.writes() && access.isBulk();
        divideAt(Math.max(access.start(), start) - start);
        divideAt(Math.min(access.end(), end) - start);
        if (!access.isBulk()) {
            typed.add(access);
            if (access.type().isVector()) {
                hasVector = true;
                divideAt(layout.storeSize(access.type().scalar()));
            }
        }
    }

    private void divideAt(long offset) {
        long rest = offset;
        while (rest != 0) {
            long remainder = grain % rest;
            grain = rest;
            rest = remainder;
        }
    }

    /** Whether the type can be taken for any other of its size, unlike {@code i1} or a pointer that has no number. */
    static boolean fillsItsBytes(Type type, DataLayout layout) {
        Type scalar = type.scalar();
        boolean plain = scalar.isPointer() ? !layout.isNonIntegral(type) : scalar.scalarBits() != 0;
        return plain && layout.sizeInBits(scalar) == layout.storeSize(scalar) * Byte.SIZE;
    }

    boolean isRead() {
        return read;
    }

    /** Whether any access is a load or a store. */
    boolean isTyped() {
        return !typed.isEmpty();
    }

    /** The type that suits the accesses best; null if there is none. */
    @Nullable
    Type type() {
        for (Slot.Access access : typed) {
            if (!fillsItsBytes(access.type(), layout)) {
                return isOnlyUsedAs(access.type()) ? access.type() : null;
            }
        }
        if (!hasVector) {
            return scalarOf(end - start);
        }
        long lanes = (end - start) / grain;
        return lanes > MAX_LANES ? null : types.vector(scalarOf(grain), (int) lanes);
    }

    private boolean isOnlyUsedAs(Type type) {
        for (Slot.Access access : accesses) {
            if (access.isBulk() || access.type() != type || access.start() != start || access.end() != end) {
                return false;
            }
        }
        return true;
    }

    /** The pointer or floating-point type of this size that is in use, or else the integer. */
    private Type scalarOf(long size) {
        Type chosen = types.integer(Math.toIntExact(size * Byte.SIZE));
        for (Slot.Access access : typed) {
            Type scalar = access.type().scalar();
            if (layout.storeSize(scalar) == size && (scalar.isPointer() || chosen.isInt())) {
                chosen = scalar.isInt() ? chosen : scalar;
            }
        }
        return chosen;
    }

    /** Whether every read finds in a value of this type what it would have found in memory. */
    boolean isHeldExactlyBy(Type type) {
        boolean readInParts = copiedOut || (!type.isVector() && grain < end - start);
        for (Slot.Access access : accesses) {
            if (readInParts && access.isCopy() && access.writes() && !bringsConstant(access, type)) {
                return false;
            }
            if (mixesPointersWithNumbers(access, type)) {
                return false;
            }
        }
        return true;
    }

    private boolean bringsConstant(Slot.Access copy, Type type) {
        return copy.start() <= start && copy.end() >= end && copy.copiedConstant(start, type, layout) != null;
    }

    private boolean mixesPointersWithNumbers(Slot.Access access, Type type) {
        Type held = type.scalar();
        if (!held.isPointer()) {
            return !access.isBulk() && access.type().scalar().isPointer();
        }
        if (grain != layout.storeSize(held)) {
            return true;
        }
        if (access.isCopy() || (!access.isBulk() && access.type().scalar() == held)) {
            return false;
        }
        Value written = access.instruction().operand(access.isBulk() ? 1 : 0);
        boolean blank = written instanceof Constant constant && (constant.isZero() || constant.isUndefOrPoison());
        return !access.writes() || !blank;
    }
}
