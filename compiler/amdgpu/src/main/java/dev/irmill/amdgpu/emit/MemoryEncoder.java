package dev.irmill.amdgpu.emit;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.CacheBits;
import dev.irmill.amdgpu.isa.Encoding;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.codegen.mir.Operand;

/** Encodes the instructions that reach memory or its caches. Each generation lays them out in its own way. */
final class MemoryEncoder {
    private static final int CDNA_SMEM = 0xc0000000;
    private static final int DS = 0xd8000000;
    private static final int FLAT = 0xdc000000;
    private static final int MUBUF = 0xe0000000;
    private static final int VFLAT = 0xec000000;
    private static final int SMEM = 0xf4000000;
    private static final int NULL = Operand.index(Operands.NULL);

    /** What CDNA has in place of a scalar base that is absent. */
    private static final int NO_BASE = 0x7f;

    private final Generation generation;
    private final ByteSink out;

    MemoryEncoder(Generation generation, ByteSink out) {
        this.generation = generation;
        this.out = out;
    }

    void access(Encoding encoding, Access access) {
        int number = encoding.number();
        switch (encoding.format()) {
            case SMEM -> scalar(number, access);
            case DS ->
                out.u32(DS | number << (generation.isCdna() ? 17 : 18) | access.offset())
                        .u32(registers(access) | low(access.second()) << 16);
            default -> {
                if (access.space().hasResource()) {
                    new ResourceEncoder(generation, out).buffer(number, access);
                } else {
                    flat(number, access);
                }
            }
        }
    }

    void cacheControl(int number, int cache) {
        if (generation == Generation.RDNA4) {
            out.u32(VFLAT | Space.GLOBAL.ordinal() << 24 | number << 14 | NULL)
                    .u32(policy(cache))
                    .u32(0);
        } else {
            out.u32(MUBUF | number << 18 | bit(cache, CacheBits.SC0, 14) | bit(cache, CacheBits.SC1, 15))
                    .u32(0);
        }
    }

    private void scalar(int number, Access access) {
        int registers = low(access.result()) << 6 | low(access.base()) / 2;
        if (generation.isCdna()) {
            out.u32(CDNA_SMEM | number << 18 | 1 << 17 | registers).u32(access.offset());
        } else {
            out.u32(SMEM | number << (generation == Generation.RDNA4 ? 13 : 18) | registers)
                    .u32(NULL << 25 | access.offset());
        }
    }

    private void flat(int number, Access access) {
        int segment = access.space().ordinal();
        int cache = access.cache();
        int offset = access.offset() & 0x1fff;
        int scratchVgpr = access.space() == Space.SCRATCH && access.address() != Operands.NONE ? 1 : 0;
        int absent = !generation.isCdna() ? NULL : access.space() == Space.FLAT ? 0 : NO_BASE;
        int base = access.base() == Operands.NONE ? absent : low(access.base());
        switch (generation) {
            case CDNA2, CDNA3 -> {
                int bits = bit(cache, CacheBits.SC0, 16) | bit(cache, CacheBits.NT, 17) | bit(cache, CacheBits.SC1, 25);
                int enable = generation == Generation.CDNA3 ? scratchVgpr << 13 : 0;
                out.u32(FLAT | number << 18 | bits | segment << 14 | enable | offset)
                        .u32(registers(access) | base << 16);
            }
            case RDNA3 -> {
                int bits =
                        bit(cache, CacheBits.DLC, 13) | bit(cache, CacheBits.GLC, 14) | bit(cache, CacheBits.SLC, 15);
                out.u32(FLAT | number << 18 | segment << 16 | bits | offset);
                out.u32(registers(access) | scratchVgpr << 23 | base << 16);
            }
            case RDNA4 -> {
                out.u32(VFLAT | segment << 24 | number << 14 | base);
                out.u32(low(access.data()) << 23 | policy(cache) | scratchVgpr << 17 | low(access.result()));
                out.u32(access.offset() << 8 | low(access.address()));
            }
        }
    }

    private static int registers(Access access) {
        return low(access.result()) << 24 | low(access.data()) << 8 | low(access.address());
    }

    /** RDNA4's hint and scope, in the second word. */
    static int policy(int cache) {
        return bit(cache, CacheBits.TH_NT, 20) | (cache >> CacheBits.SCOPE_SHIFT) << 18;
    }

    static int bit(int bits, int flag, int position) {
        return (bits & flag) != 0 ? 1 << position : 0;
    }

    /** A register's number within its bank. */
    static int low(long register) {
        return register == Operands.NONE ? 0 : Operand.index(register) % Operands.FIRST_VGPR;
    }
}
