package dev.irmill.amdgpu.emulator;

import java.util.Arrays;

/** The index and the offset that each lane of a buffer instruction has, the instruction's own offset included. */
record BufferAddress(long[] indices, long[] offsets) {
    static BufferAddress of(Wave wave, Statement statement) {
        Term registers = statement.term(1);
        long[] indices = statement.has("idxen") ? wave.read(registers.part(0, 1), 'i') : new long[wave.lanes];
        long[] offsets = statement.has("offen")
                ? wave.read(registers.part(registers.width() - 1, 1), 'i')
                : new long[wave.lanes];
        Arrays.setAll(offsets, lane -> (offsets[lane] + statement.modifier("offset", 0)) & 0xffffffffL);
        return new BufferAddress(indices, offsets);
    }
}
