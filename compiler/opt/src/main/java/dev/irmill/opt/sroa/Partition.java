package dev.irmill.opt.sroa;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.IntType;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Decides where to cut a slot, and which type each piece has.
 *
 * <p>A slot is cut wherever an access starts or ends, except within a pointer, floating-point or vector access, which
 * would be costly to put together again. A piece has the type of an access that fits it exactly, or else is an integer.
 * A long stretch that is only ever copied or set stays in memory.
 */
final class Partition {
    /** Some bytes of the slot. Its type is null if it stays in memory. */
    record Piece(long start, long end, @Nullable Type type) {
        long size() {
            return end - start;
        }
    }

    private static final int WORD = 8;
    private static final int MAX_COPIED_IN_WORDS = 32;
    private static final int MAX_PIECES = 128;

    private final Slot slot;
    private final DataLayout layout;
    private final long[] cuts;

    private Partition(Slot slot, DataLayout layout) {
        this.slot = slot;
        this.layout = layout;
        this.cuts = findCuts();
    }

    /** The pieces that are accessed, in order; null if the slot is better left whole. */
    static @Nullable List<Piece> of(Slot slot, DataLayout layout) {
        return new Partition(slot, layout).pieces();
    }

    private long[] findCuts() {
        TreeSet<Long> bounds = new TreeSet<>();
        for (Slot.Access access : slot.accesses) {
            bounds.add(access.start());
            bounds.add(access.end());
        }
        for (Slot.Access access : slot.accesses) {
            if (!access.isBulk() && !access.instruction().accessType().isInt()) {
                bounds.subSet(access.start(), false, access.end(), false).clear();
            }
        }
        return bounds.stream().mapToLong(Long::longValue).toArray();
    }

    private @Nullable List<Piece> pieces() {
        if (cuts.length > MAX_PIECES) {
            return null;
        }
        List<Piece> pieces = new ArrayList<>();
        for (int i = 0; i + 1 < cuts.length; i++) {
            if (!addPieces(cuts[i], cuts[i + 1], pieces)) {
                return null;
            }
        }
        for (Piece piece : pieces) {
            if (piece.type() != null) {
                return pieces;
            }
        }
        return pieces.isEmpty() ? pieces : null;
    }

    private boolean addPieces(long start, long end, List<Piece> pieces) {
        boolean typed = false;
        boolean copied = false;
        Type exact = null;
        for (Slot.Access access : slot.accesses) {
            if (access.end() <= start || access.start() >= end) {
                continue;
            }
            copied |= access.isBulk();
            if (!access.isBulk()) {
                Type type = access.instruction().accessType();
                if (!canReinterpret(type)) {
                    return addOddPiece(new Piece(start, end, type), pieces);
                }
                typed = true;
                boolean fits = access.start() == start && access.end() == end;
                exact = fits && (exact == null || exact.isInt()) ? type : exact;
            }
        }
        if (typed) {
            pieces.add(new Piece(start, end, exact != null ? exact : integer(end - start)));
        } else if (copied && end - start > MAX_COPIED_IN_WORDS) {
            pieces.add(new Piece(start, end, null));
        } else if (copied) {
            addWords(start, end, pieces);
        }
        return true;
    }

    /** A type whose bits do not fill its bytes, such as {@code i1}, must be the only one that its piece is used as. */
    private boolean addOddPiece(Piece piece, List<Piece> pieces) {
        for (Slot.Access access : slot.accesses) {
            boolean overlaps = access.end() > piece.start() && access.start() < piece.end();
            boolean fits = access.start() == piece.start() && access.end() == piece.end();
            if (overlaps && (access.isBulk() || !fits || access.instruction().accessType() != piece.type())) {
                return false;
            }
        }
        return pieces.add(piece);
    }

    private boolean canReinterpret(Type type) {
        return layout.sizeInBits(type) == layout.storeSize(type) * Byte.SIZE
                && !(type.scalar().isPointer() && layout.isNonIntegral(type));
    }

    /** Cuts bytes that are only copied into aligned words, each a pointer if the slot's own type has one there. */
    private void addWords(long start, long end, List<Piece> pieces) {
        long at = start;
        while (at < end) {
            long size = Math.min(DataLayout.alignmentAt(WORD, at), Long.highestOneBit(end - at));
            Type declared = scalarAt(slot.alloca.sourceType(), at);
            boolean pointer = declared != null && declared.isPointer() && layout.storeSize(declared) == size;
            pieces.add(new Piece(at, at + size, pointer ? declared : integer(size)));
            at += size;
        }
    }

    private @Nullable Type scalarAt(Type container, long offset) {
        Type type = container;
        long rest = offset;
        while (type.isAggregate() && rest < layout.storeSize(type)) {
            long index = type instanceof StructType struct
                    ? layout.fieldAt(struct, rest)
                    : rest / layout.elementStride(type);
            rest -= layout.offsetOf(type, index);
            type = type.elementAt(index);
        }
        return rest == 0 ? type : null;
    }

    private IntType integer(long bytes) {
        return slot.alloca.type().types().integer(Math.toIntExact(bytes * Byte.SIZE));
    }
}
