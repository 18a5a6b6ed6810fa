package dev.irmill.codegen.regalloc;

/** What the allocator must know of a target. A set of registers is a long, with one bit for each. */
public interface RegisterFile {
    /** The registers that a value of this class may be given. Any two classes have the same ones or none in common. */
    long allocatable(int registerClass);

    /** The distinct results of {@link #allocatable}. */
    long[] banks();

    /** The registers that a call preserves. */
    long calleeSaved();

    /** The registers that an instruction destroys beside its results. */
    long clobbers(int opcode);

    /** Whether the instruction destroys all but {@link #calleeSaved()}. Its register operands must all be fixed. */
    boolean isCall(int opcode);

    /** The bytes, and the alignment, of a slot for this class. */
    int spillSize(int registerClass);

    /** Whether {@link Pseudo#SWAP} works on this class. */
    boolean canSwap(int registerClass);

    /** The opcode of an unconditional jump, whose only operand is a block. */
    int jumpOpcode();
}
