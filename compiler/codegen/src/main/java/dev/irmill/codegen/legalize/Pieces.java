package dev.irmill.codegen.legalize;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.ir.VectorType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Cuts one argument or result into legal values, and joins it again.
 *
 * <ul>
 *   <li>An aggregate is its elements. An odd integer is extended, and a wide one is its 64-bit limbs.
 *   <li>A 16-bit float or a short vector is the low end of a floating-point register. A long vector is several.
 * </ul>
 */
final class Pieces {
    private static final int REGISTER_BITS = 128;

    private final Emitter emit;
    private final Types types;
    private final boolean ofResults;

    Pieces(Emitter emit, boolean ofResults) {
        this.emit = emit;
        this.ofResults = ofResults;
        types = emit.types;
    }

    List<Type> typesOf(Type type) {
        return typesOf(type, false);
    }

    /** With {@code keepsFloats}, a 16-bit float stands for its piece: the convention may treat it unlike others. */
    List<Type> typesOf(Type type, boolean keepsFloats) {
        if (emit.isPassedWhole(type) || (keepsFloats && type.isFloat())) {
            return List.of(type);
        }
        Type carrier = carrierOf(type);
        if (carrier != type) {
            return typesOf(carrier, keepsFloats);
        }
        AggregateSplitter.checkSize(emit, type);
        List<Type> pieces = new ArrayList<>();
        for (int i = 0; i < partCount(type); i++) {
            pieces.addAll(typesOf(partType(type, i), keepsFloats));
        }
        return pieces;
    }

    void split(Value value, boolean signed, List<Value> pieces) {
        Type type = value.type();
        if (emit.isPassedWhole(type)) {
            pieces.add(value);
        } else if (carrierOf(type) != type) {
            split(convert(value, carrierOf(type), signed), signed, pieces);
        } else {
            for (int i = 0; i < partCount(type); i++) {
                split(part(value, i), false, pieces);
            }
        }
    }

    Value join(Type type, Iterator<? extends Value> pieces) {
        if (emit.isPassedWhole(type)) {
            return pieces.next();
        }
        if (carrierOf(type) != type) {
            return convert(join(carrierOf(type), pieces), type, false);
        }
        Value whole = type.isInt() ? type.zero() : type.poison();
        for (int i = 0; i < partCount(type); i++) {
            whole = withPart(whole, join(partType(type, i), pieces), i);
        }
        return whole;
    }

    /** The type that an illegal one travels as; the type itself if it is cut into parts instead. */
    private Type carrierOf(Type type) {
        if (type.isInt()) {
            int width = type.scalarBits();
            int rounded = Math.max(Byte.SIZE, Integer.highestOneBit(2 * width - 1));
            return types.integer(width > Long.SIZE ? (int) DataLayout.alignUp(width, Long.SIZE) : rounded);
        }
        if (type.isScalable()) {
            throw emit.refuse("the scalable type " + type);
        }
        boolean hasRegisters = emit.isLegal(types.vector(types.i64(), REGISTER_BITS / Long.SIZE));
        if (type.isFloat()) {
            // A third float would be returned on the x87's stack, and a third half is not.
            return (ofResults && hasRegisters) ? types.vector(types.i16(), REGISTER_BITS / Short.SIZE) : types.f32();
        }
        return type instanceof VectorType vector && vector.length() > 1 && hasRegisters ? carrierOf(vector) : type;
    }

    private Type carrierOf(VectorType vector) {
        Type lane = vector.element();
        int length = vector.length();
        if (lane.isInt(1)) {
            Type wide = vector.withScalar(types.integer(Math.max(Byte.SIZE, REGISTER_BITS / length)));
            boolean promoted = Integer.bitCount(length) == 1 && (length < Long.SIZE || emit.isLegal(vector));
            return (promoted && emit.isPassedWhole(wide)) ? wide : vector;
        }
        if (lane.isPointer() || emit.isHeldAsInteger(lane)) {
            return emit.bitsType(vector);
        }
        int bits = length * lane.scalarBits();
        if (!Emitter.isLegalWidth(lane.scalarBits())) {
            return vector;
        }
        if (bits > REGISTER_BITS) {
            Type padded = types.vector(lane, Integer.highestOneBit(2 * length - 1));
            return emit.isPassedWhole(padded) ? padded : vector;
        }
        return types.vector(lane, REGISTER_BITS / lane.scalarBits());
    }

    /** From a type to its carrier, or back. */
    private Value convert(Value value, Type type, boolean signed) {
        Type source = value.type();
        if (source.isFloat() && type.isFloat()) {
            return emit.reinterpret(emit.unsigned(emit.bits(value), emit.bitsType(type)), type);
        }
        if (source.isFloat()) {
            return emit.builder.insertElement(type.poison(), emit.bits(value), 0);
        }
        if (type.isFloat()) {
            return emit.reinterpret(emit.builder.extractElement(value, 0), type);
        }
        if (emit.layout.sizeInBits(source) == emit.layout.sizeInBits(type)) {
            return emit.reinterpret(value, type);
        }
        if (source.elementCount() == type.elementCount()) {
            return emit.builder.resize(value, type, signed || type.isVector());
        }
        return VectorIntrinsics.slice(emit, value, 0, (int) type.elementCount());
    }

    private long partCount(Type type) {
        if (type.isInt()) {
            return type.scalarBits() / Long.SIZE;
        }
        return type.isVector()
                ? type.elementCount() / Math.max(1, partType(type, 0).elementCount())
                : type.elementCount();
    }

    private Type partType(Type type, int index) {
        if (type.isInt()) {
            return types.i64();
        }
        VectorType register =
                type.isVector() && Long.bitCount(type.elementCount()) == 1 ? emit.registerFor(type) : null;
        return register != null && emit.isPassedWhole(register) ? register : type.elementAt(index);
    }

    private Value part(Value whole, int index) {
        Type type = partType(whole.type(), index);
        if (whole.type().isInt()) {
            return emit.unsigned(emit.lshr(whole, (long) index * Long.SIZE), type);
        }
        if (whole.type().isAggregate()) {
            return emit.builder.extractValue(whole, index);
        }
        int lanes = (int) type.elementCount();
        return type.isVector()
                ? VectorIntrinsics.slice(emit, whole, index * lanes, lanes)
                : emit.builder.extractElement(whole, index);
    }

    private Value withPart(Value whole, Value part, int index) {
        if (whole.type().isInt()) {
            return emit.or(whole, emit.shl(emit.unsigned(part, whole.type()), (long) index * Long.SIZE));
        }
        if (whole.type().isAggregate()) {
            return emit.builder.insertValue(whole, part, index);
        }
        return part.type().isVector()
                ? VectorIntrinsics.overwrite(
                        emit, whole, part, index * (int) part.type().elementCount())
                : emit.builder.insertElement(whole, part, index);
    }
}
