package dev.irmill.opt.scalar;

import dev.irmill.ir.Constant;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.ConstantFolder;
import org.jspecify.annotations.Nullable;

/** Evaluates instructions under a table, indexed by id, of the local values that are taken to be constants. */
public final class KnownConstants {
    private KnownConstants() {}

    public static @Nullable Constant of(Value value, @Nullable Constant[] known) {
        if (value instanceof Local local) {
            return known[local.id()];
        }
        return value instanceof Constant constant ? constant : null;
    }

    /** The instruction's value if all its operands are known; null otherwise. */
    public static @Nullable Constant fold(Instruction instruction, @Nullable Constant[] known, DataLayout layout) {
        boolean foldable =
                instruction.opcode().isPure() || (instruction.opcode() == Opcode.LOAD && instruction.isSimpleAccess());
        if (!foldable || of(instruction.operand(0), known) == null) {
            return null;
        }
        Constant[] operands = new Constant[instruction.operandCount()];
        for (int i = 0; i < operands.length; i++) {
            Constant operand = of(instruction.operand(i), known);
            if (operand == null) {
                return null;
            }
            operands[i] = operand;
        }
        return ConstantFolder.fold(instruction, operands, layout);
    }
}
