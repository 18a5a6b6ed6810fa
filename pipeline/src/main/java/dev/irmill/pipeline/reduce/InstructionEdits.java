package dev.irmill.pipeline.reduce;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.List;

/** Removes instructions, and makes their operands plain. */
final class InstructionEdits {
    private InstructionEdits() {}

    /** Zero, for a type that has one. Unlike poison, it gives no licence that would hide a fault. */
    static Constant plainValueOf(Type type) {
        return type.isSized()
                        && type.kind() != Type.Kind.TARGET
                        && type != type.types().x86Amx()
                ? type.zero()
                : type.poison();
    }

    static void remove(Instruction instruction) {
        if (instruction.type().isVoid()) {
            instruction.erase();
        } else {
            instruction.replaceWith(plainValueOf(instruction.type()));
        }
    }

    /** Nothing can stand in for a token. */
    static boolean isRemovable(Instruction instruction) {
        boolean isUsedToken = instruction.type().kind() == Type.Kind.TOKEN && !instruction.isUnused();
        return !instruction.isTerminator() && !instruction.opcode().isExceptionPad() && !isUsedToken;
    }

    static List<Runnable> removals(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        for (Instruction instruction : Uses.instructions(module)) {
            if (isRemovable(instruction)) {
                edits.add(() -> remove(instruction));
            }
        }
        return edits;
    }

    /** Puts one of an instruction's operands in its place. */
    static List<Runnable> bypasses(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        for (Instruction instruction : Uses.instructions(module)) {
            for (int i = 0; isRemovable(instruction) && i < instruction.operandCount(); i++) {
                Value operand = instruction.operand(i);
                if (operand.type() == instruction.type()) {
                    edits.add(() -> {
                        if (!instruction.isErased() && operand.resolve() != instruction) {
                            instruction.replaceWith(operand);
                        }
                    });
                }
            }
        }
        return edits;
    }

    /** Puts zero in place of each operand that is not zero already. Some intrinsics must be given a global. */
    static List<Runnable> operands(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        for (Instruction instruction : Uses.instructions(module)) {
            for (int i = 0; i < freeOperands(instruction); i++) {
                int index = i;
                Value operand = instruction.operand(i);
                boolean isNamedToIntrinsic = operand instanceof Symbol && isIntrinsicCall(instruction);
                if (operand.type().isSized() && operand != plainValueOf(operand.type()) && !isNamedToIntrinsic) {
                    edits.add(() -> instruction.setOperand(index, plainValueOf(operand.type())));
                }
            }
        }
        return edits;
    }

    private static boolean isIntrinsicCall(Instruction instruction) {
        Function callee = instruction.calledFunction();
        return callee != null && callee.name().startsWith("llvm.");
    }

    /** A callee and a switch's cases say what the instruction is, and an alloca's count is mostly not written. */
    private static int freeOperands(Instruction instruction) {
        return switch (instruction.opcode()) {
            case CALL, INVOKE, CALL_BR -> instruction.operandCount() - 1;
            case SWITCH -> 1;
            case ALLOCA -> instruction.operand(0) instanceof Constant ? 0 : 1;
            default -> instruction.operandCount();
        };
    }
}
