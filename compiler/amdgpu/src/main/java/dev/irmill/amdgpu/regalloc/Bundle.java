package dev.irmill.amdgpu.regalloc;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A virtual register and those that were coalesced into it. It takes consecutive physical registers, or slots. */
final class Bundle {
    final LiveRange[] columns;

    /** The physical register that it must start at, or -1. */
    final int pin;

    /** The registers and offsets that would make a copy needless. */
    final List<Place> hints = new ArrayList<>();

    /** How often it is read and written, with loops weighted. */
    double uses;

    boolean spillable;
    boolean holdsMask;

    /** The first physical register, or -1. */
    int assigned = -1;

    /** The first spill slot, or -1. */
    int slot = -1;

    /** The bundle that has absorbed this one. */
    private @Nullable Place absorbed;

    /** A word of a bundle. */
    record Place(Bundle bundle, int offset) {}

    Bundle(LiveRange[] columns, int pin, boolean spillable) {
        this.columns = columns;
        this.pin = pin;
        this.spillable = spillable;
    }

    int width() {
        return columns.length;
    }

    /** Where this bundle's word is after coalescing. */
    Place locate(int lane) {
        Bundle root = this;
        int offset = 0;
        for (Place next = absorbed; next != null; next = root.absorbed) {
            offset += next.offset;
            root = next.bundle;
        }
        absorbed = root == this ? null : new Place(root, offset);
        return new Place(root, offset + lane);
    }

    boolean isAbsorbed() {
        return absorbed != null;
    }

    /** Takes another bundle in, from this offset on, unless their values would collide. */
    boolean absorb(Bundle other, int offset) {
        if (pin >= 0 || other.pin >= 0 || offset < 0 || offset + other.width() > width()) {
            return false;
        }
        for (int i = 0; i < other.width(); i++) {
            if (columns[offset + i].conflictsWith(other.columns[i])) {
                return false;
            }
        }
        for (int i = 0; i < other.width(); i++) {
            columns[offset + i] = columns[offset + i].union(other.columns[i]);
        }
        uses += other.uses;
        spillable |= other.spillable;
        holdsMask |= other.holdsMask;
        other.absorbed = new Place(this, offset);
        return true;
    }

    int start() {
        int start = Integer.MAX_VALUE;
        for (LiveRange column : columns) {
            start = column.segments().isEmpty()
                    ? start
                    : Math.min(start, column.segments().iterator().next().start());
        }
        return start;
    }

    /** How much a register is worth to it for each position that it holds one. */
    double density() {
        long length = 1;
        for (LiveRange column : columns) {
            for (LiveRange.Segment segment : column.segments()) {
                length += segment.end() - segment.start();
            }
        }
        return spillable ? uses / (double) length : Double.POSITIVE_INFINITY;
    }
}
