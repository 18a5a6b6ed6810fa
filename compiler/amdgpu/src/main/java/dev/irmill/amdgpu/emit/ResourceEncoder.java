package dev.irmill.amdgpu.emit;

import static dev.irmill.amdgpu.emit.MemoryEncoder.bit;
import static dev.irmill.amdgpu.emit.MemoryEncoder.low;
import static dev.irmill.amdgpu.emit.MemoryEncoder.policy;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.CacheBits;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.ImageShape;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.codegen.mir.Operand;

/** Encodes the accesses of buffers and images. One field holds what a load writes and what a store reads. */
final class ResourceEncoder {
    private static final int MUBUF = 0xe0000000;
    private static final int MIMG = 0xf0000000;
    private static final int VBUFFER = 0xc4000000;
    private static final int VIMAGE = 0xd0000000;
    private static final int VSAMPLE = 0xe4000000;

    /** What RDNA4 has in the format field of an access that takes the resource's. */
    private static final int UNTYPED = 1 << 23;

    private final Generation generation;
    private final ByteSink out;

    ResourceEncoder(Generation generation, ByteSink out) {
        this.generation = generation;
        this.out = out;
    }

    /** How many registers of its address an image instruction of RDNA4 names. The last may start a tuple. */
    static int addressFields(Op op) {
        return op.samples() ? 4 : 5;
    }

    private static int data(Access access) {
        return low(access.result()) | low(access.data());
    }

    void buffer(int number, Access access) {
        int cache = access.cache();
        int parts = access.space() == Space.INDEXED_BUFFER ? 3 : 1;
        int absent = generation.isCdna() ? Operands.constantCode(0, 'i') : Operand.index(Operands.NULL);
        int offset = access.second() == Operands.NONE ? absent : low(access.second());
        if (generation == Generation.RDNA4) {
            out.u32(VBUFFER | number << 14 | offset);
            out.u32(parts << 30 | UNTYPED | policy(cache) | low(access.base()) << 9 | data(access));
            out.u32(access.offset() << 8 | low(access.address()));
            return;
        }
        int registers = offset << 24 | (low(access.base()) / 4) << 16 | data(access) << 8 | low(access.address());
        if (generation.isCdna()) {
            int bits = bit(cache, CacheBits.SC0, 14) | bit(cache, CacheBits.SC1, 15) | bit(cache, CacheBits.NT, 17);
            out.u32(MUBUF | number << 18 | bits | parts << 12 | access.offset()).u32(registers);
        } else {
            out.u32(MUBUF | number << 18 | rdna3Bits(cache) | access.offset()).u32(registers | parts << 22);
        }
    }

    private static int rdna3Bits(int cache) {
        return bit(cache, CacheBits.SLC, 12) | bit(cache, CacheBits.DLC, 13) | bit(cache, CacheBits.GLC, 14);
    }

    void image(Op op, Access access) {
        int number = op.on(generation).number();
        ImageShape shape = ImageShape.of(access.offset());
        int halves = shape.halves() ? 1 : 0;
        int unnormalized = shape.unnormalized() ? 1 : 0;
        if (generation == Generation.RDNA3) {
            int fields = halves << 17 | shape.channels() << 8 | unnormalized << 7 | shape.dimension() << 2;
            out.u32(MIMG | number << 18 | rdna3Bits(access.cache()) | fields);
            out.u32((low(access.second()) / 4) << 26
                    | (low(access.base()) / 4) << 16
                    | data(access) << 8
                    | low(access.address()));
            return;
        }
        long address = 0;
        for (int i = 0; i < Math.min(Operand.length(access.address()), addressFields(op)); i++) {
            address |= (long) (low(access.address()) + i) << (Byte.SIZE * i);
        }
        int fields = shape.channels() << 22 | number << 14 | unnormalized << 13 | halves << 5 | shape.dimension();
        int last = op.samples() ? low(access.second()) << 23 : (int) (address >> Integer.SIZE) << 24;
        out.u32((op.samples() ? VSAMPLE : VIMAGE) | fields);
        out.u32(last | policy(access.cache()) | low(access.base()) << 9 | data(access))
                .u32(address);
    }
}
