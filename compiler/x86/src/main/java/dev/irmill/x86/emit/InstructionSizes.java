package dev.irmill.x86.emit;

import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.x86.frame.FrameLayout;

/** Measures instructions by encoding them. */
public final class InstructionSizes {
    private final Fields fields;
    private final InstructionEncoder encoder;

    public InstructionSizes(MachineFunction function, FrameLayout frame) {
        fields = new Fields(function, frame);
        encoder = new InstructionEncoder(fields, 0);
    }

    /** The bytes of an instruction that is neither a branch to a block nor a pseudo-instruction. */
    public int of(int instruction) {
        int before = encoder.length();
        fields.read(instruction);
        encoder.encode();
        return encoder.length() - before;
    }
}
