package dev.irmill.codegen.legalize;

import static dev.irmill.codegen.legalize.Registers.isMask;
import static dev.irmill.codegen.legalize.Registers.length;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** Does an operation whose lanes do not mix on the widest registers for which the target selects it, or lane by lane. */
final class LaneWise {
    private final Emitter emit;
    private final VectorForms forms;

    LaneWise(Emitter emit, VectorForms forms) {
        this.emit = emit;
        this.forms = forms;
    }

    /** How many operands are values, and not a callee. */
    private static int inputCount(Instruction at) {
        return at.opcode().isCall() ? at.argumentCount() : at.operandCount();
    }

    /** The number of lanes of an instruction that has or takes vectors. */
    static int lengthOf(Instruction at) {
        int length = length(at.type());
        for (int i = 0; i < inputCount(at); i++) {
            length = Math.max(length, length(at.operand(i).type()));
        }
        return length;
    }

    /** The most lanes that could go in one register. */
    static int mostLanes(Instruction at) {
        return Math.min(Integer.lowestOneBit(lengthOf(at)), Long.SIZE);
    }

    static Type withLength(Type type, int length) {
        return type.isVector() ? type.types().vector(type.scalar(), length) : type;
    }

    /** The instruction on other operands, with so many lanes. It is in no block. */
    static Instruction copy(Emitter emit, Instruction at, int length, Value... operands) {
        Type type = withLength(at.type(), length);
        if (!at.opcode().isCall()) {
            return Splitter.copyOf(at, type, operands);
        }
        Instruction call = emit.intrinsicCall(at.intrinsic(), type, operands);
        call.setFlags(at.flags());
        return call;
    }

    /** The most lanes at which the target selects an instruction, whatever its variable operands are; or 0. */
    static int widestSelected(Emitter emit, Instruction at) {
        for (int length = mostLanes(at); length > 1; length /= 2) {
            Value[] samples = samples(emit, at, length);
            if (samples != null && emit.target.selects(copy(emit, at, length, samples))) {
                return length;
            }
        }
        return 0;
    }

    /** Operands to ask the target with. Only a constant in all lanes can matter to it. Null if they are no registers. */
    private static Value @Nullable [] samples(Emitter emit, Instruction at, int length) {
        Value[] samples = new Value[inputCount(at)];
        for (int i = 0; i < samples.length; i++) {
            Value operand = at.operand(i);
            Type type = withLength(operand.type(), length);
            if (type.isVector() && !emit.isLegal(type)) {
                return null;
            }
            Constant lane = operand instanceof Constant constant ? constant.splatValue() : null;
            if (!type.isVector() || lane != null) {
                samples[i] = lane == null ? operand : Constants.splat(type, lane);
            } else {
                samples[i] = i > 0 && operand == at.operand(i - 1) ? samples[i - 1] : unknown(type);
            }
        }
        return at.type().isVector() && !emit.isLegal(withLength(at.type(), length)) ? null : samples;
    }

    /** A value that equals no other. */
    private static Value unknown(Type type) {
        return Instructions.unary(Opcode.FREEZE, type.poison());
    }

    /** Null if the target has no instruction for it. */
    Value @Nullable [] onRegisters(Instruction at) {
        int length = widestSelected(emit, at);
        if (length == 0) {
            return at.opcode().isShift() ? shiftAlike(at) : null;
        }
        return each(at, length, operands -> emit.builder.emit(copy(emit, at, length, operands)));
    }

    /** The target may shift by a count that it can see to be the same in all lanes. */
    private Value @Nullable [] shiftAlike(Instruction shift) {
        Type register = forms.heldIn(shift.operand(1));
        if (register == null) {
            return null;
        }
        for (Value count : forms.parts(shift.operand(1))) {
            if (!emit.target.selects(Splitter.copyOf(shift, register, register.poison(), count))) {
                return null;
            }
        }
        return each(shift, length(register), operands -> emit.builder.emit(Splitter.copyOf(shift, register, operands)));
    }

    Value[] onLanes(Instruction at) {
        return each(
                at,
                1,
                operands -> emit.builder.emit(Splitter.copyOf(at, at.type().scalar(), operands)));
    }

    /** Makes one part of a result. */
    interface Operation {
        Value apply(Value[] operands);
    }

    /** Makes each part of a result from the operands' parts, which have so many lanes. Scalars serve all parts. */
    Value[] each(Instruction at, int length, Operation operation) {
        Value[][] all = new Value[inputCount(at)][];
        for (int i = 0; i < all.length; i++) {
            Value operand = at.operand(i);
            boolean packs = length > 1 && operand.type().isVector();
            all[i] = packs ? forms.packed(operand, withLength(operand.type(), length)) : forms.lanes(operand);
        }
        Value[] result = new Value[lengthOf(at) / length];
        for (int k = 0; k < result.length; k++) {
            Value[] operands = new Value[all.length];
            for (int i = 0; i < all.length; i++) {
                operands[i] = all[i][all[i].length == 1 ? 0 : k];
            }
            result[k] = operation.apply(operands);
        }
        return result;
    }

    /** Whether any operand is in registers, or none is a mask, which is dear to pack. */
    boolean prefersRegisters(Instruction at) {
        boolean cheap = true;
        for (int i = 0; i < inputCount(at); i++) {
            Value operand = at.operand(i);
            if (forms.heldIn(operand) != null) {
                return true;
            }
            cheap &= !isMask(operand.type());
        }
        return cheap;
    }
}
