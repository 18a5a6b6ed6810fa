package dev.irmill.amdgpu.emulator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The address space of one dispatch: separate regions, with nothing between them. */
final class Memory {
    static final long SHARED_APERTURE = 0x0001_0000_0000_0000L;
    static final long PRIVATE_APERTURE = 0x0002_0000_0000_0000L;

    /** Where the queue's scratch starts, and a wave's in that, for a processor whose kernels add them up. */
    static final long QUEUE_SCRATCH = 0x7e00_ffff_0000L;

    static final int WAVE_SCRATCH_OFFSET = 0x3_0000;

    /** A range of bytes, and for each word the last store to it. */
    static final class Region {
        final String name;
        final long start;
        final byte[] bytes;
        final boolean writable;
        final Counters.Event[] stores;

        Region(String name, long start, byte[] bytes, boolean writable) {
            this.name = name;
            this.start = start;
            this.bytes = bytes;
            this.writable = writable;
            this.stores = new Counters.Event[bytes.length / 4 + 1];
        }

        /** A region whose contents no kernel may rely on. */
        static Region uninitialized(String name, int size) {
            byte[] bytes = new byte[size];
            Arrays.fill(bytes, (byte) 0xd7);
            return new Region(name, 0, bytes, true);
        }

        int offsetOf(long address, int size) {
            if (address < start || address + size > start + bytes.length) {
                throw new Fault(
                        "access at " + (address - start) + " is beyond the " + bytes.length + " bytes of " + name);
            }
            return (int) (address - start);
        }

        long get(int offset, int size) {
            long value = 0;
            for (int i = size - 1; i >= 0; i--) {
                value = value << 8 | (bytes[offset + i] & 0xff);
            }
            return value;
        }

        void put(int offset, int size, long value) {
            Fault.unless(writable, "store to read-only memory");
            for (int i = 0; i < size; i++) {
                bytes[offset + i] = (byte) (value >> (8 * i));
            }
        }
    }

    private final List<Region> regions = new ArrayList<>();
    private long free = 0x7f20_ffff_ff00L;
    private long clock;

    /** The sum of the hashes of what {@link OpaqueUnit} has stored. */
    long storedOpaquely;

    void add(Region region) {
        regions.add(region);
    }

    /** Maps the bytes across a 4 GB line, so that address arithmetic must carry, and returns their address. */
    long map(String name, byte[] bytes, boolean writable) {
        free += 1L << 33;
        add(new Region(name, free, bytes, writable));
        return free;
    }

    Region regionOf(long address) {
        for (Region region : regions) {
            if (address >= region.start && address < region.start + region.bytes.length) {
                return region;
            }
        }
        throw new Fault("access to the unmapped address 0x" + Long.toHexString(address));
    }

    long tick() {
        return ++clock;
    }
}
