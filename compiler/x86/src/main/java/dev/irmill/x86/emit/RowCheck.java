package dev.irmill.x86.emit;

import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.x86.frame.FrameLayout;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Signature;
import dev.irmill.x86.settings.Subtarget;
import org.jspecify.annotations.Nullable;

/** Holds an instruction to its row of {@link Op}, reading its operands as the encoder will. */
public final class RowCheck {
    private RowCheck() {}

    /** What is wrong with the instruction; null if nothing is. */
    public static @Nullable String faultOf(
            MachineFunction function, int instruction, FrameLayout frame, Subtarget subtarget) {
        if (function.opcode(instruction) < 0) {
            return "a move of the allocator's was not expanded";
        }
        Op op = Op.of(function.opcode(instruction));
        if (!subtarget.has(op.feature())) {
            return "the function may not use " + op.feature();
        }
        if (op.signature() == Signature.NONE) {
            return null;
        }
        Fields fields = new Fields(function, frame);
        fields.read(instruction);
        Signature signature = op.signature();
        boolean fits = (fields.register == Fields.ABSENT || signature.takesAsRegister(fields.register))
                && (fields.rmRegister == Fields.ABSENT || signature.takesAsRm(fields.rmRegister))
                && (!fields.inMemory || signature.takesMemory());
        if (!fits) {
            return "its operands are not " + signature;
        }
        boolean badAddress = fields.inMemory
                && (Registers.isSse(fields.base) || Registers.isSse(fields.index) || fields.index == Registers.RSP);
        return badAddress ? "its address cannot be encoded" : null;
    }
}
