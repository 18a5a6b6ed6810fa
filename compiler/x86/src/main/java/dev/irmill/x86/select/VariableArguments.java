package dev.irmill.x86.select;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** The System V {@code va_list}, and the {@code va_arg} instruction on it. */
final class VariableArguments {
    static final int SSE_BYTES = 16;
    static final int INTEGER_AREA = ArgumentPlaces.INTEGER_REGISTERS * Long.BYTES;
    static final int SAVE_AREA = INTEGER_AREA + ArgumentPlaces.SSE_REGISTERS * SSE_BYTES;

    // The fields of a va_list.
    static final int INTEGER_OFFSET = 0;
    static final int SSE_OFFSET = 4;
    static final int OVERFLOW_POINTER = 8;
    static final int SAVE_AREA_POINTER = 16;
    static final int LIST_BYTES = 24;

    private VariableArguments() {}

    /** Has no branch: both places are computed, and one is chosen. Null for a type that is no scalar or 16-byte vector. */
    static @Nullable Value next(IrBuilder builder, Value list, Type type) {
        if (!isKnown(type)) {
            return null;
        }
        Types types = builder.types();
        long size = DataLayout.alignUp(builder.module().layout().storeSize(type), Long.BYTES);
        Value overflowField = builder.offset(list, OVERFLOW_POINTER, 0);
        Value overflow = builder.load(types.ptr(), overflowField, Long.BYTES);
        Value address = overflow;
        if (size > Long.BYTES) {
            Value negated = builder.negate(builder.cast(Opcode.PTRTOINT, overflow, types.i64()));
            address = builder.gep(types.i8(), 0, overflow, builder.binary(Opcode.AND, negated, size - 1));
        }
        Value nextOverflow = builder.offset(address, size, 0);
        if (!X87Selector.isExtended(type)) {
            boolean integer = type.isInt() || type.isPointer();
            Value offsetField = builder.offset(list, integer ? INTEGER_OFFSET : SSE_OFFSET, 0);
            Value offset = builder.load(types.i32(), offsetField, Integer.BYTES);
            Value nextOffset = builder.binary(Opcode.ADD, offset, integer ? size : SSE_BYTES);
            Value fits = builder.compare(Predicate.ULE, nextOffset, integer ? INTEGER_AREA : SAVE_AREA);
            Value area = builder.load(types.ptr(), builder.offset(list, SAVE_AREA_POINTER, 0), Long.BYTES);
            Value saved = builder.gep(types.i8(), 0, area, builder.resize(offset, types.i64(), false));
            address = builder.select(fits, saved, address);
            nextOverflow = builder.select(fits, overflow, nextOverflow);
            builder.store(builder.select(fits, nextOffset, offset), offsetField, Integer.BYTES);
        }
        builder.store(nextOverflow, overflowField, Long.BYTES);
        return load(builder, address, type, size);
    }

    /** The same in a {@code win64cc} function, whose list is one pointer. Null for what does not fit in a word. */
    static @Nullable Value nextByPosition(IrBuilder builder, Value list, Type type) {
        if (!isKnown(type) || builder.module().layout().storeSize(type) > Long.BYTES) {
            return null;
        }
        Value address = builder.load(builder.types().ptr(), list, Long.BYTES);
        builder.store(builder.offset(address, Long.BYTES, 0), list, Long.BYTES);
        return load(builder, address, type, Long.BYTES);
    }

    /** The bits above an odd integer are anything. */
    private static Value load(IrBuilder builder, Value address, Type type, long size) {
        Type held = type.isInt() ? builder.types().integer((int) size * Byte.SIZE) : type;
        return builder.cast(Opcode.TRUNC, builder.load(held, address, Long.BYTES), type);
    }

    private static boolean isKnown(Type type) {
        if (type.isVector()) {
            long bits = type.elementCount() * (type.scalar().isPointer() ? Long.SIZE : type.scalarBits());
            boolean whole = bits == 2 * Long.SIZE && type.elementCount() > 1;
            return whole && !type.isScalable() && !type.scalar().isInt(1);
        }
        return type.isPointer() || type.isFloat() || (type.isInt() && type.scalarBits() <= 2 * Long.SIZE);
    }
}
