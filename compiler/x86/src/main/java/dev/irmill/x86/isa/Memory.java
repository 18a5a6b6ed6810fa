package dev.irmill.x86.isa;

import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.object.FunctionCode;
import dev.irmill.ir.Constant;
import java.util.List;

/**
 * A memory operand, which takes three machine operands: a head with the displacement, scale and segment; a base, which
 * is a register, a slot, a reference or nothing; and an index register or nothing.
 *
 * <p>A reference as the base is relative to {@code rip}. It refers to a symbol, a block's address, a {@link JumpTable},
 * a {@link Cell} or a {@code ByteBuffer} of constant data.
 */
public final class Memory {
    /** The kind of the head. */
    public static final int KIND = Operand.FIRST_TARGET_KIND;

    public static final int OPERANDS = 3;

    public static final int NO_SEGMENT = 0;
    public static final int FS = 1;
    public static final int GS = 2;

    /** The IR's address spaces for the two segments. */
    public static final int GS_SPACE = 256;

    public static final int FS_SPACE = 257;

    /** A reference's modifier: the address itself. */
    public static final int DIRECT = 0;

    /** A reference's modifier: the address's entry in the global offset table. */
    public static final int GOT = 1;

    /** A reference's modifier: the entry that holds a thread-local variable's offset. */
    public static final int GOT_THREAD_OFFSET = 2;

    /** The modifier of a reference in the index's place: the variable's offset is added to the displacement. */
    public static final int THREAD_OFFSET = 3;

    private static final int SCALE_BITS = 2;

    /** The targets of a switch, by block id. */
    public record JumpTable(List<Integer> blocks) {}

    /** The word through which code reaches an address that the code model puts far away. */
    public record Cell(FunctionCode.CellKind kind, Constant target) {}

    private Memory() {}

    public static long head(int displacement, int scaleLog2, int segment) {
        return Operand.of(KIND, displacement, segment << SCALE_BITS | scaleLog2);
    }

    public static long head(int displacement) {
        return head(displacement, 0, NO_SEGMENT);
    }

    public static boolean isHead(long operand) {
        return Operand.kind(operand) == KIND;
    }

    public static int displacement(long head) {
        return Operand.index(head);
    }

    public static int scaleLog2(long head) {
        return Operand.modifier(head) & ((1 << SCALE_BITS) - 1);
    }

    public static int segment(long head) {
        return Operand.modifier(head) >> SCALE_BITS;
    }

    /** The index of an instruction's last operand, or of the head if that is a memory operand. */
    public static int lastOperand(MachineFunction function, int instruction) {
        int count = function.operandCount(instruction);
        boolean memory = count >= OPERANDS && isHead(function.operand(instruction, count - OPERANDS));
        return memory ? count - OPERANDS : count - 1;
    }
}
