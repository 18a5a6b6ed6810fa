package dev.irmill.opt.sroa;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Takes bytes out of values and puts them in, by their offsets in memory. A part of a vector is whole lanes, and moves
 * as lanes, so that poison stays in its own.
 */
final class ValueParts {
    private final IrBuilder builder;
    private final DataLayout layout;

    ValueParts(IrBuilder builder) {
        this.builder = builder;
        this.layout = builder.module().layout();
    }

    IntType integer(long bytes) {
        return builder.types().integer(Math.toIntExact(bytes * Byte.SIZE));
    }

    /** The type of so many bytes of a value. */
    Type typeOfPart(Type whole, long size) {
        if (size == layout.storeSize(whole)) {
            return whole;
        }
        if (!whole.isVector()) {
            return integer(size);
        }
        int lanes = lanesIn(whole, size);
        return lanes == 1 ? whole.scalar() : builder.types().vector(whole.scalar(), lanes);
    }

    private int lanesIn(Type vector, long bytes) {
        return (int) (bytes / layout.storeSize(vector.scalar()));
    }

    Value extract(Value value, long offset, long size) {
        Type type = value.type();
        long total = layout.storeSize(type);
        if (size == total) {
            return value;
        }
        if (type.isVector()) {
            int first = lanesIn(type, offset);
            int count = lanesIn(type, size);
            return count == 1
                    ? builder.extractElement(value, first)
                    : shuffle(value, type.poison(), count, lane -> first + lane);
        }
        Value bits = builder.reinterpret(value, integer(total));
        long shift = shiftOf(offset, size, total);
        return builder.resize(shift == 0 ? bits : builder.binary(Opcode.LSHR, bits, shift), integer(size), false);
    }

    /** The old value with some of its bytes replaced, as a type of the same size. */
    Value insert(Value old, Value part, long offset) {
        long size = layout.storeSize(part.type());
        if (old.type().isVector()) {
            return insertLanes(old, builder.reinterpret(part, typeOfPart(old.type(), size)), offset);
        }
        // Either side may be poison, which must not spread to the other.
        long total = layout.storeSize(old.type());
        Value hole = builder.not(place(null, integer(size).constant(-1), offset, total));
        Value bits = builder.reinterpret(builder.unary(Opcode.FREEZE, old), hole.type());
        return place(builder.binary(Opcode.AND, bits, hole), builder.unary(Opcode.FREEZE, part), offset, total);
    }

    private Value insertLanes(Value old, Value part, long offset) {
        int first = lanesIn(old.type(), offset);
        if (!part.type().isVector()) {
            return builder.insertElement(old, part, first);
        }
        int total = (int) old.type().elementCount();
        int end = first + (int) part.type().elementCount();
        Value widened =
                shuffle(part, part.type().poison(), total, lane -> lane >= first && lane < end ? lane - first : -1);
        return shuffle(old, widened, total, lane -> lane >= first && lane < end ? total + lane : lane);
    }

    private Value shuffle(Value first, Value second, int count, IntUnaryOperator picked) {
        IntType index = builder.types().i32();
        List<Constant> mask = new ArrayList<>(count);
        for (int lane = 0; lane < count; lane++) {
            int from = picked.applyAsInt(lane);
            mask.add(from < 0 ? index.poison() : index.constant(from));
        }
        return builder.emit(Instructions.shuffle(
                first, second, Constants.aggregate(builder.types().vector(index, count), mask)));
    }

    /** Adds a part's bytes to an integer of so many bytes, in which they are still zero. */
    Value place(@Nullable Value others, Value part, long offset, long total) {
        long size = layout.storeSize(part.type());
        if (size == total) {
            return part;
        }
        Value wide = builder.resize(builder.reinterpret(part, integer(size)), integer(total), false);
        long shift = shiftOf(offset, size, total);
        Value shifted = shift == 0 ? wide : builder.binary(Opcode.SHL, wide, shift);
        return others == null ? shifted : builder.binary(Opcode.OR, others, shifted);
    }

    private long shiftOf(long offset, long size, long total) {
        return Byte.SIZE * (layout.isBigEndian() ? total - offset - size : offset);
    }

    /** An integer with this byte in each of its own. */
    Value repeat(Value oneByte, long count) {
        byte[] ones = new byte[Math.toIntExact(count)];
        Arrays.fill(ones, (byte) 1);
        IntType type = integer(count);
        return builder.binary(Opcode.MUL, builder.resize(oneByte, type, false), type.constant(new BigInteger(ones)));
    }
}
