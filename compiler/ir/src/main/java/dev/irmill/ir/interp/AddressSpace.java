package dev.irmill.ir.interp;

import dev.irmill.ir.DataLayout;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Hands out addresses from one eighth of the range of each pointer width, and finds the region at an address. */
final class AddressSpace {
    /** Left free between regions, so that one past the end of one is not the start of another. */
    private static final int GAP = 16;

    private static final int WIDEST = 46;
    private static final long LARGEST_REGION = 1 << 24;

    private final int eighth;
    private final Map<Integer, Long> next = new HashMap<>();
    private final TreeMap<Long, Region> regions = new TreeMap<>();

    AddressSpace(int eighth) {
        this.eighth = eighth;
    }

    /** A new region that is aligned as asked and no better, so that a claim of more alignment is found out. */
    Region allocate(Region.Kind kind, String name, long size, long alignment, int pointerBits) {
        long span = 1L << Math.max(0, Math.min(pointerBits, WIDEST) - 3);
        long start = DataLayout.alignUp(next.getOrDefault(pointerBits, eighth * span), 2 * alignment) + alignment;
        if (size < 0 || size > LARGEST_REGION || start + size > (eighth + 1) * span || pointerBits > Long.SIZE) {
            throw Halt.unsupported("an object of this size in this address space");
        }
        next.put(pointerBits, start + size + GAP);
        Region region = new Region(kind, name, start, size);
        regions.put(start, region);
        return region;
    }

    @Nullable
    Region find(long address) {
        Map.Entry<Long, Region> below = regions.floorEntry(address);
        return below != null && below.getValue().contains(address, 0) ? below.getValue() : null;
    }
}
