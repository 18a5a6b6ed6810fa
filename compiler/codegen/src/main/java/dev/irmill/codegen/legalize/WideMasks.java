package dev.irmill.codegen.legalize;

import static dev.irmill.codegen.legalize.LaneWise.withLength;
import static dev.irmill.codegen.legalize.Registers.isMask;
import static dev.irmill.codegen.legalize.Registers.length;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes and uses {@linkplain VectorForms wide masks}, for a target that has no mask register for an operation. Each
 * method gives null if the target cannot do it so either.
 */
final class WideMasks {
    private final Emitter emit;
    private final VectorForms forms;

    WideMasks(Emitter emit, VectorForms forms) {
        this.emit = emit;
        this.forms = forms;
    }

    /** Whether a value is held as a wide mask. */
    boolean isWide(Value value) {
        Type held = isMask(value.type()) ? forms.heldIn(value) : null;
        return held != null && !isMask(held);
    }

    /** The {@code i1} lanes of a wide mask, in the form that a target's selector knows. It is in no block. */
    static Instruction signsOf(Value mask) {
        return Instructions.compare(Predicate.SLT, mask, mask.type().zero());
    }

    Value @Nullable [] compare(Instruction at) {
        Value left = at.operand(0);
        Value right = at.operand(1);
        if (forms.heldIn(left) == null && forms.heldIn(right) == null) {
            return null;
        }
        for (int length = LaneWise.mostLanes(at); length > 1; length /= 2) {
            Type register = withLength(left.type(), length);
            if (emit.isLegal(register) && wayToCompare(at.predicate(), at.flags(), register) != null) {
                Value[] lefts = forms.packed(left, register);
                Value[] rights = forms.packed(right, register);
                Value[] mask = new Value[lefts.length];
                Arrays.setAll(mask, i -> compare(at.predicate(), at.flags(), lefts[i], rights[i]));
                return mask;
            }
        }
        return null;
    }

    /** A predicate that the target has, and what makes another one of it. */
    private record Way(Predicate predicate, boolean swapped, boolean inverted, boolean flipsSigns) {}

    private @Nullable Way wayToCompare(Predicate wanted, int flags, Type register) {
        for (int variant = 0; variant < (wanted.isUnsigned() ? 8 : 4); variant++) {
            boolean swapped = (variant & 1) != 0;
            boolean inverted = (variant & 2) != 0;
            boolean flips = (variant & 4) != 0;
            Predicate predicate = flips ? wanted.flipSignedness() : wanted;
            predicate = inverted ? predicate.inverse() : predicate;
            predicate = swapped ? predicate.swapped() : predicate;
            Instruction sample = Instructions.compare(predicate, register.poison(), register.poison());
            sample.setFlags(flags & StrictFloat.STRICT);
            if (emit.target.selects(Instructions.cast(Opcode.SEXT, sample, emit.bitsType(register)))) {
                return new Way(predicate, swapped, inverted, flips);
            }
        }
        return null;
    }

    private Value compare(Predicate wanted, int flags, Value left, Value right) {
        Way way = Objects.requireNonNull(wayToCompare(wanted, flags, left.type()));
        Type mask = emit.bitsType(left.type());
        Value first = way.flipsSigns() ? emit.xor(emit.bits(left), Emitter.signBit(mask)) : left;
        Value second = way.flipsSigns() ? emit.xor(emit.bits(right), Emitter.signBit(mask)) : right;
        Instruction lanes =
                Instructions.compare(way.predicate(), way.swapped() ? second : first, way.swapped() ? first : second);
        Value result = emit.builder.insert(Instructions.cast(Opcode.SEXT, emit.builder.insert(lanes), mask));
        return way.inverted() ? emit.not(result) : result;
    }

    /** For an instruction whose first operand has {@code i1} lanes. If its result has too, an operand is a wide mask. */
    Value @Nullable [] use(Instruction at) {
        Value first = at.operand(0);
        Type register =
                isMask(at.type()) ? forms.heldIn(isWide(first) ? first : at.operand(1)) : emit.registerFor(at.type());
        if (register == null) {
            return null;
        }
        Type mask = emit.bitsType(register);
        Value[] condition = forms.packed(first, mask);
        Value[] result = new Value[condition.length];
        if (at.opcode().isBitwise()) {
            Value[] other = forms.packed(at.operand(1), mask);
            Arrays.setAll(result, i -> emit.builder.binary(at.opcode(), condition[i], other[i]));
            return result;
        }
        switch (at.opcode()) {
            case SEXT, FREEZE -> Arrays.setAll(result, i -> condition[i]);
            case ZEXT -> Arrays.setAll(result, i -> emit.and(condition[i], 1));
            case SELECT -> {
                Value[] ifTrue = forms.packed(at.operand(1), register);
                Value[] ifFalse = forms.packed(at.operand(2), register);
                Arrays.setAll(result, i -> blend(condition[i], ifTrue[i], ifFalse[i]));
            }
            default -> {
                return null;
            }
        }
        return result;
    }

    /** Takes each lane from one of two registers, by a mask with lanes as wide. */
    Value blend(Value mask, Value ifTrue, Value ifFalse) {
        Type type = ifTrue.type();
        if (Identities.isZero(ifFalse) || ifFalse instanceof Poison) {
            return emit.reinterpret(emit.and(mask, emit.bits(ifTrue)), type);
        }
        if (Identities.isZero(ifTrue)) {
            return emit.reinterpret(emit.and(emit.not(mask), emit.bits(ifFalse)), type);
        }
        Type lanes = type.scalarBits() == Short.SIZE ? emit.types.vector(emit.types.i8(), 2 * length(type)) : type;
        if (emit.target.selects(
                Instructions.select(signsOf(emit.bitsType(lanes).poison()), lanes.poison(), lanes.poison()))) {
            Value chosen = emit.reinterpret(ifTrue, lanes);
            Value otherwise = emit.reinterpret(ifFalse, lanes);
            Value signs = emit.builder.insert(signsOf(emit.reinterpret(mask, emit.bitsType(lanes))));
            return emit.reinterpret(emit.builder.insert(Instructions.select(signs, chosen, otherwise)), type);
        }
        Value otherwise = emit.bits(ifFalse);
        return emit.reinterpret(emit.xor(otherwise, emit.and(mask, emit.xor(otherwise, emit.bits(ifTrue)))), type);
    }

    /** A mask that is held in registers of either kind, as an integer with a bit for each lane. */
    @Nullable
    Value toInteger(Value value, Type type) {
        Type held = Objects.requireNonNull(forms.heldIn(value));
        boolean asBytes = held.scalarBits() == Short.SIZE;
        Type register = asBytes ? emit.registerFor(value.type().withScalar(emit.types.i8())) : held;
        if (register == null) {
            return null;
        }
        Value[] parts = forms.packed(value, register);
        int length = length(register);
        Value result = type.zero();
        for (int i = 0; i < parts.length; i++) {
            Value bits = isMask(register)
                    ? forms.registers.bitsOfMask(parts[i])
                    : emit.target.signBits(emit.builder, parts[i]);
            if (bits == null) {
                return null;
            }
            // A short vector has more signs than lanes.
            boolean exact = parts.length == 1 || length == bits.type().scalarBits();
            bits = exact ? bits : emit.and(bits, Emitter.lowBits(bits.type(), length));
            result = emit.or(result, emit.shl(emit.unsigned(bits, type), (long) i * length));
        }
        return result;
    }
}
