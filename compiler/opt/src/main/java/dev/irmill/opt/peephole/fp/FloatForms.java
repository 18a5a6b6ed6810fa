package dev.irmill.opt.peephole.fp;

import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.ConstantFolder;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.ir.fp.MathLibrary;
import dev.irmill.opt.analysis.Forms;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recognizes and builds the small shapes that the floating-point rewrites share. */
final class FloatForms {
    private FloatForms() {}

    static @Nullable Instruction as(Value value, FloatOperation operation) {
        return FloatOperation.of(value) == operation ? (Instruction) value : null;
    }

    /** The first operand of a value that is this operation. */
    static @Nullable Value operandOf(Value value, FloatOperation operation) {
        Instruction instruction = as(value, operation);
        return instruction == null ? null : instruction.operand(0);
    }

    /** The value of at most 64 bits, or the vector of such, whose encoding an integer is. */
    static @Nullable Value bitsOf(Value integer) {
        Instruction cast = Forms.as(integer, Opcode.BITCAST);
        if (cast == null || !integer.type().scalar().isInt()) {
            return null;
        }
        Type type = cast.operand(0).type();
        boolean sameLanes = type.withScalar(integer.type().scalar()) == integer.type();
        return sameLanes && FloatValue.supports(type) && type.scalarBits() <= Long.SIZE ? cast.operand(0) : null;
    }

    /** Whether a value is this number, in every lane. */
    static boolean isNumber(Value value, double number) {
        FloatValue constant = FloatValue.of(value);
        return constant != null && constant.isExactly(number);
    }

    static Constant number(Type type, double number) {
        return FloatValue.of(FloatValue.formatOf(type), number).toConstant(type);
    }

    /** Whether an operation does nothing but give its result: it is no library call that may set {@code errno}. */
    static boolean isPure(Instruction instruction, FloatOperation operation) {
        return instruction.opcode() != Opcode.CALL
                || instruction.intrinsic() != Intrinsic.NONE
                || !MathLibrary.canFail(operation)
                || !Effects.ofCall(instruction).mayWrite();
    }

    /** The folded result of an operation on constants. It is null where the denormal mode would matter. */
    static @Nullable Constant fold(Opcode opcode, Value left, Value right, Function function) {
        return ConstantFolder.fold(
                Instructions.binary(opcode, left, right, 0), function.module().layout());
    }

    /** Builds an operation that an instruction or an intrinsic computes, and whose operands have its type. */
    static Value build(FloatOperation operation, int flags, IrBuilder builder, Value... operands) {
        Type type = operands[0].type();
        Intrinsic intrinsic = operation.intrinsic();
        Instruction instruction;
        if (intrinsic == null) {
            instruction = Instructions.of(Opcode.valueOf(operation.name()), type, operands);
        } else {
            FunctionType signature = type.types().function(type, Collections.nCopies(operands.length, type), false);
            Symbol callee = builder.module().declare(intrinsic.nameFor(List.of(type)), signature);
            instruction = Instructions.call(CallSite.of(signature), callee, List.of(operands));
        }
        instruction.setFlags(flags & Flags.FAST);
        return builder.emit(instruction);
    }

    /** Marks a new call as every call in a {@code strictfp} function must be. */
    static Value inEnvironmentOf(Function function, Value made) {
        if (function.has(Attr.STRICTFP) && made instanceof Instruction call && call.is(Opcode.CALL)) {
            Attributes attributes = call.callSite().attributes();
            call.setCallSite(call.callSite()
                    .withAttributes(
                            attributes.withFunction(attributes.function().with(Attr.STRICTFP))));
        }
        return made;
    }

    /** Builds an instruction like this one with one operand changed. */
    static Value rebuild(Instruction instruction, int index, Value operand, IrBuilder builder) {
        Instruction copy = instruction.copy();
        copy.setOperand(index, operand);
        if (copy.opcode() == Opcode.CALL) {
            Attributes attributes = copy.callSite().attributes();
            copy.setCallSite(copy.callSite().withAttributes(attributes.withParameter(index, AttributeSet.EMPTY)));
        }
        return builder.emit(copy);
    }
}
