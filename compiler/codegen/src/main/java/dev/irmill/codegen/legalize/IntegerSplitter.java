package dev.irmill.codegen.legalize;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Replaces integers of illegal widths by limbs, and 16-bit floats that the target lacks by their bits.
 *
 * <p>A value of fewer than 64 bits has one limb, {@code i32} or {@code i64}; a wider one has {@code i64} limbs, the
 * least significant first. The bits of the top limb beyond the value's width are always zero.
 */
final class IntegerSplitter extends Splitter {
    private final Limbs limbs;

    IntegerSplitter(Emitter emit) {
        super(emit);
        this.limbs = new Limbs(emit);
    }

    @Override
    boolean splits(Type type) {
        return emit.splitterOf(type) == Emitter.INTEGERS;
    }

    private IntType limbType(Type type) {
        if (type.isFloat() || !splits(type)) {
            return emit.types.integer(type.scalarBits());
        }
        return type.scalarBits() < Integer.SIZE ? emit.types.i32() : emit.types.i64();
    }

    private static int limbCount(Type type) {
        return (type.scalarBits() + Long.SIZE - 1) / Long.SIZE;
    }

    /** How many bits of the top limb lie beyond the value. */
    private int spareBits(Type type) {
        return limbCount(type) * limbType(type).width() - type.scalarBits();
    }

    @Override
    List<Type> partTypes(Type type) {
        return Collections.nCopies(limbCount(type), limbType(type));
    }

    @Override
    Value[] partsOfConstant(Constant constant) {
        IntType type = limbType(constant.type());
        Value[] parts = new Value[limbCount(constant.type())];
        if (constant instanceof ConstantInt number) {
            BigInteger bits = number.bigUnsigned();
            Arrays.setAll(
                    parts, i -> type.constant(bits.shiftRight(i * Long.SIZE).longValue()));
        } else {
            Arrays.fill(parts, type.constant(constant instanceof ConstantFloat number ? number.lowBits() : 0));
        }
        return parts;
    }

    @Override
    Value[] partsOfArgument(Argument argument) {
        throw emit.refuse("a kernel argument of the type " + argument.type());
    }

    @Override
    void rewrite(Instruction at) {
        switch (at.opcode()) {
            case ADD, SUB, MUL, AND, OR, XOR, UDIV, UREM, SDIV, SREM -> define(at, arithmetic(at));
            case SHL, LSHR, ASHR -> define(at, shift(at));
            case ICMP -> {
                boolean signed = at.predicate().isSigned();
                define(at, limbs.compare(at.predicate(), operand(at, 0, signed), operand(at, 1, signed)));
            }
            case TRUNC, ZEXT, SEXT -> define(at, resize(at.operand(0), at.type(), at.is(Opcode.SEXT)));
            case BITCAST -> define(at, parts(at.operand(0)));
            case SELECT -> define(at, limbs.select(at.operand(0), parts(at.operand(1)), parts(at.operand(2))));
            case FREEZE -> define(at, freeze(at));
            case LOAD -> define(at, load(at));
            case STORE -> store(at);
            case GEP, ALLOCA, EXTRACT_ELEMENT, INSERT_ELEMENT -> resizeIndices(at);
            default -> throw cannotSplit(at);
        }
    }

    /** An operand's limbs; if {@code signed}, with its sign copied into the spare bits. */
    private Value[] operand(Instruction at, int index, boolean signed) {
        return signed ? signExtended(at.operand(index)) : parts(at.operand(index));
    }

    private Value[] signExtended(Value value) {
        Value[] parts = parts(value).clone();
        int spare = spareBits(value.type());
        parts[parts.length - 1] = emit.ashr(emit.shl(parts[parts.length - 1], spare), spare);
        return parts;
    }

    /** Clears the spare bits of new limbs. */
    private Value[] trimmed(Value[] parts, Type type) {
        int top = parts.length - 1;
        parts[top] = emit.and(parts[top], limbType(type).mask() >>> spareBits(type));
        return parts;
    }

    private Value[] arithmetic(Instruction at) {
        Opcode opcode = at.opcode();
        boolean signed = opcode == Opcode.SDIV || opcode == Opcode.SREM;
        Value[] left = operand(at, 0, signed);
        Value[] right = operand(at, 1, signed);
        Value[] result = switch (opcode) {
            case ADD -> limbs.add(left, right);
            case SUB -> limbs.subtract(left, right);
            case MUL -> multiply(at, left, right);
            default -> limbs.each(opcode, left, right); // A division that is left has one limb.
        };
        boolean staysInRange = opcode.isBitwise() || opcode == Opcode.UDIV || opcode == Opcode.UREM;
        return staysInRange ? result : trimmed(result, at.type());
    }

    private Value[] multiply(Instruction at, Value[] left, Value[] right) {
        if (left.length == 2 && isExtendedLong(at.operand(0)) && isExtendedLong(at.operand(1))) {
            return new Value[] {emit.mul(left[0], right[0]), emit.intrinsic(Intrinsic.SMUL_HIGH, left[0], right[0])};
        }
        return limbs.multiply(left, right);
    }

    private static boolean isExtendedLong(Value value) {
        if (value instanceof Instruction cast && cast.is(Opcode.SEXT)) {
            return cast.operand(0).type().scalarBits() <= Long.SIZE;
        }
        return value instanceof ConstantInt number && number.fitsLong();
    }

    private Value[] shift(Instruction at) {
        Value[] value = operand(at, 0, at.is(Opcode.ASHR));
        Value[] result = limbs.shift(at.opcode(), value, parts(at.operand(1))[0]);
        return at.is(Opcode.LSHR) ? result : trimmed(result, at.type());
    }

    private Value[] resize(Value value, Type type, boolean signed) {
        Value[] source = signed ? signExtended(value) : parts(value);
        IntType limb = limbType(type);
        Value[] result = new Value[limbCount(type)];
        int kept = Math.min(source.length, result.length);
        for (int i = 0; i < kept; i++) {
            result[i] = emit.builder.resize(source[i], limb, signed);
        }
        if (kept < result.length) {
            Arrays.fill(result, kept, result.length, signed ? emit.sign(result[kept - 1]) : limb.zero());
        }
        return signed || type.scalarBits() < value.type().scalarBits() ? trimmed(result, type) : result;
    }

    /** The spare bits of poison are as unknown as the rest. */
    private Value[] freeze(Instruction at) {
        Value[] result = parts(at.operand(0)).clone();
        Arrays.setAll(result, i -> emit.builder.unary(Opcode.FREEZE, result[i]));
        return trimmed(result, at.type());
    }

    /** Touches exactly the value's bytes, in pieces of 8, 4, 2 and 1. */
    private Value[] load(Instruction load) {
        Type type = load.type();
        IntType limb = limbType(type);
        Value[] result = new Value[limbCount(type)];
        Arrays.fill(result, limb.zero());
        int size = (int) emit.layout.storeSize(type);
        int offset = 0;
        while (offset < size) {
            int bytes = Math.min(Long.BYTES, Integer.highestOneBit(size - offset));
            Value piece = emit.unsigned(emit.loadPart(load, emit.types.integer(bytes * Byte.SIZE), offset), limb);
            int index = offset / Long.BYTES;
            result[index] = emit.or(result[index], emit.shl(piece, offset % Long.BYTES * (long) Byte.SIZE));
            offset += bytes;
        }
        return type.scalarBits() % Byte.SIZE == 0 ? result : trimmed(result, type);
    }

    private void store(Instruction store) {
        Value[] parts = parts(store.operand(0));
        int size = (int) emit.layout.storeSize(store.accessType());
        int offset = 0;
        while (offset < size) {
            int bytes = Math.min(Long.BYTES, Integer.highestOneBit(size - offset));
            Value rest = emit.lshr(parts[offset / Long.BYTES], offset % Long.BYTES * (long) Byte.SIZE);
            emit.storePart(store, emit.resize(rest, bytes * Byte.SIZE, false), offset);
            offset += bytes;
        }
        define(store, NO_PARTS);
    }

    private void resizeIndices(Instruction at) {
        if (splits(at.type())) {
            throw cannotSplit(at);
        }
        for (int i = 0; i < at.operandCount(); i++) {
            if (splits(at.operand(i).type())) {
                at.setOperand(i, resize(at.operand(i), emit.types.i64(), at.is(Opcode.GEP))[0]);
            }
        }
    }
}
