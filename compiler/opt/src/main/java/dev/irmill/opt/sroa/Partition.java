package dev.irmill.opt.sroa;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Decides where to cut a slot, and which type each piece has.
 *
 * <p>A slot is cut wherever an access starts or ends, except within a pointer, floating-point or vector access, which
 * would be costly to put together again. {@link PieceUses} chooses the type of each piece. A long stretch that is only
 * ever copied or set stays in memory, and what is never read is dropped.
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
    private final boolean exact;
    private final List<Piece> pieces = new ArrayList<>();

    private Partition(Slot slot, DataLayout layout, boolean exact) {
        this.slot = slot;
        this.layout = layout;
        this.exact = exact;
    }

    /**
     * The pieces that are read, in order; null if the slot is better left whole.
     *
     * @param exact whether a piece must keep poison and pointers apart as well as memory does
     */
    static @Nullable List<Piece> of(Slot slot, DataLayout layout, boolean exact) {
        return new Partition(slot, layout, exact).pieces();
    }

    private long[] findCuts() {
        TreeSet<Long> bounds = new TreeSet<>();
        for (Slot.Access access : slot.accesses) {
            bounds.add(access.start());
            bounds.add(access.end());
        }
        for (Slot.Access access : slot.accesses) {
            if (!access.isBulk() && !(access.type().isInt() && PieceUses.fillsItsBytes(access.type(), layout))) {
                bounds.subSet(access.start(), false, access.end(), false).clear();
            }
        }
        return bounds.stream().mapToLong(Long::longValue).toArray();
    }

    private @Nullable List<Piece> pieces() {
        long[] cuts = findCuts();
        if (cuts.length > MAX_PIECES) {
            return null;
        }
        for (int i = 0; i + 1 < cuts.length; i++) {
            addPieces(cuts[i], cuts[i + 1]);
        }
        for (Piece piece : pieces) {
            if (piece.type() != null) {
                return pieces;
            }
        }
        return pieces.isEmpty() ? pieces : null;
    }

    private void addPieces(long start, long end) {
        PieceUses uses = new PieceUses(slot, start, end, layout);
        if (!uses.isRead()) {
            return;
        }
        boolean longCopy = !uses.isTyped() && end - start > MAX_COPIED_IN_WORDS;
        Type type = longCopy ? null : uses.type();
        if (type == null || (exact && !uses.isHeldExactlyBy(type))) {
            keepInMemory(start, end);
        } else if (uses.isTyped()) {
            pieces.add(new Piece(start, end, type));
        } else {
            addWords(start, end);
        }
    }

    private void keepInMemory(long start, long end) {
        int last = pieces.size() - 1;
        if (last >= 0 && pieces.get(last).type() == null && pieces.get(last).end() == start) {
            pieces.set(last, new Piece(pieces.get(last).start(), end, null));
        } else {
            pieces.add(new Piece(start, end, null));
        }
    }

    /** Cuts bytes that are only copied or set into aligned words. */
    private void addWords(long start, long end) {
        long at = start;
        while (at < end) {
            long size = Math.min(DataLayout.alignmentAt(WORD, at), Long.highestOneBit(end - at));
            pieces.add(new Piece(at, at + size, slot.alloca.type().types().integer((int) size * Byte.SIZE)));
            at += size;
        }
    }
}
