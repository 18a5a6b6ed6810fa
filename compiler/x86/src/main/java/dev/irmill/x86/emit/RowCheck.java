package dev.irmill.x86.emit;

import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Subtarget;
import dev.irmill.x86.frame.FrameLayout;
import dev.irmill.x86.isa.Encoding;
import dev.irmill.x86.isa.Form;
import dev.irmill.x86.isa.Listed;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.isa.Signature;
import java.util.Objects;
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
        long lacking = featuresOf(function.opcode(instruction)) & ~subtarget.features();
        if (lacking != 0) {
            return "the function may not use " + Feature.in(lacking).iterator().next();
        }
        if (op.form() == Form.LISTED) {
            Fields fields = new Fields(function, frame);
            fields.read(instruction);
            return fitsRow(fields, Objects.requireNonNull(fields.row)) ? null : "its operands are not its row's";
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

    private static long featuresOf(int opcode) {
        if (Listed.is(opcode)) {
            return Listed.rowOf(opcode).features();
        }
        Op op = Op.of(opcode);
        if (op.signature() == Signature.K_KM && Op.size(opcode) == Op.QUAD) {
            return Feature.AVX512BW.bit();
        }
        if (Op.detail(opcode) == Registers.VECTOR512) {
            return Feature.AVX512F.bit();
        }
        return ((opcode & Op.VEX) != 0 || Op.isWide(opcode) ? Feature.AVX : op.feature()).bit();
    }

    private static boolean fitsRow(Fields fields, Encoding row) {
        for (int i = 0; i < row.operands().size(); i++) {
            Encoding.Slot slot = row.operands().get(i);
            boolean fits = fields.listed[i] == Fields.ABSENT
                    ? slot.takesMemory() || slot.shape() == Shape.IMMEDIATE
                    : slot.shape().admits(fields.listed[i]);
            if (!fits) {
                return false;
            }
        }
        boolean masks = fields.mask == Fields.ABSENT || (row.can(Encoding.MASKS) && fields.mask > Registers.K0);
        return masks && (fields.rounding == Listed.AS_USUAL || !fields.inMemory);
    }
}
