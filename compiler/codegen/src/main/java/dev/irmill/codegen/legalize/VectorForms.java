package dev.irmill.codegen.legalize;

import static dev.irmill.codegen.legalize.Registers.isMask;
import static dev.irmill.codegen.legalize.Registers.length;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The forms in which a split vector is held: its lanes, or registers of some width. A value stays in the form in which
 * it was made, and is converted only for a user that needs another.
 *
 * <p>A vector of {@code i1} is held in the target's mask registers, or as a <em>wide mask</em>: registers with all ones
 * or zeros in each lane.
 */
final class VectorForms {
    private record Conversion(Value value, Type part) {}

    final Registers registers;
    private final Emitter emit;
    private final Splitter splitter;

    /** What has been converted in the current block. */
    private Map<Conversion, Value[]> converted = new HashMap<>();

    /** The lanes of the values that were packed as soon as they were made. */
    private final Map<Value, Value[]> packedFrom = new HashMap<>();

    VectorForms(Emitter emit, Splitter splitter) {
        this.emit = emit;
        this.splitter = splitter;
        registers = new Registers(emit);
    }

    void leaveBlock() {
        converted = new HashMap<>();
    }

    /** The register type in which a value is held now; null if it is held in lanes. */
    @Nullable
    Type heldIn(Value value) {
        Type part = value instanceof Constant || !value.type().isVector() ? null : parts(value)[0].type();
        return part != null && part.isVector() ? part : null;
    }

    Value[] parts(Value value) {
        return splitter.parts(value);
    }

    /** The registers for a vector that nothing else decides; null if it is held in lanes. */
    @Nullable
    Type usualRegister(Type vector) {
        Type register = emit.registerFor(vector);
        if (register != null || !isMask(vector)) {
            return register;
        }
        for (int bits = length(vector) == 2 ? Long.SIZE : Integer.SIZE; bits > Byte.SIZE; bits /= 2) {
            Type wide = vector.withScalar(emit.types.integer(bits));
            if (emit.isLegal(wide)) {
                return wide;
            }
        }
        return emit.registerFor(vector.withScalar(emit.types.i8()));
    }

    /** Whether the value's lanes are to be had without taking them out of registers. */
    boolean hasLanes(Value value) {
        return heldIn(value) == null || packedFrom.containsKey(value);
    }

    /** Packs the lanes that an instruction is about to be replaced by, and keeps them for users that want lanes. */
    Value[] packAtOnce(Instruction at, Value[] lanes, Type register) {
        packedFrom.put(at, lanes);
        return pack(lanes, register);
    }

    Value[] lanes(Value value) {
        Type register = heldIn(value);
        if (register == null || packedFrom.containsKey(value)) {
            return packedFrom.getOrDefault(value, parts(value));
        }
        return converted.computeIfAbsent(new Conversion(value, value.type().scalar()), key -> {
            List<Value> lanes = new ArrayList<>();
            for (Value part : parts(value)) {
                for (Value lane : registers.unpack(part, 0, length(register))) {
                    lanes.add(emit.cast(Opcode.TRUNC, lane, value.type().scalar()));
                }
            }
            return lanes.toArray(Splitter.NO_PARTS);
        });
    }

    /** A value in registers of this type, whose lanes are its own or, for a wide mask, any integers. */
    Value[] packed(Value value, Type register) {
        Type held = heldIn(value);
        if (held == register) {
            return parts(value);
        }
        Conversion key = new Conversion(value, register);
        Value[] result = converted.get(key);
        if (result == null) {
            result = held == null ? null : convert(parts(value), register);
            result = result != null ? result : pack(lanes(value), register);
            converted.put(key, result);
        }
        return result;
    }

    private Value[] pack(Value[] lanes, Type register) {
        List<Value> wide = new ArrayList<>();
        for (Value lane : lanes) {
            boolean arbitrary = lane instanceof Constant constant && constant.isUndefOrPoison();
            boolean widens = lane.type() != register.scalar();
            wide.add(arbitrary && widens ? register.scalar().zero() : emit.cast(Opcode.SEXT, lane, register.scalar()));
        }
        int step = length(register);
        Value[] result = new Value[lanes.length / step];
        for (int i = 0; i < result.length; i++) {
            List<Value> own = wide.subList(i * step, (i + 1) * step);
            boolean repeats = i > 0 && own.equals(wide.subList((i - 1) * step, i * step));
            result[i] = repeats ? result[i - 1] : registers.pack(register, own);
        }
        return result;
    }

    /** Null if the target cannot change a mask's form so. */
    private Value @Nullable [] convert(Value[] parts, Type register) {
        Type from = parts[0].type();
        if (from.scalar() == register.scalar()) {
            return registers.regroup(parts, length(register));
        }
        // Wide masks change by one doubling or halving at a time.
        int bits = register.scalarBits();
        if (!isMask(from) && !isMask(register)) {
            bits = bits > from.scalarBits() ? 2 * from.scalarBits() : from.scalarBits() / 2;
        }
        int most = Math.min(Integer.lowestOneBit(length(from) * parts.length), Long.SIZE);
        for (int length = most; length > 1; length /= 2) {
            Type source = emit.types.vector(from.scalar(), length);
            Type target = source.withScalar(emit.types.integer(bits));
            if (emit.target.selects(resized(source.poison(), target))) {
                Value[] result = registers.regroup(parts, length(source)).clone();
                Arrays.setAll(result, i -> emit.builder.insert(resized(result[i], target)));
                return convert(result, register);
            }
        }
        return null;
    }

    private static Instruction resized(Value mask, Type type) {
        if (isMask(type)) {
            return WideMasks.signsOf(mask);
        }
        return Instructions.cast(type.scalarBits() > mask.type().scalarBits() ? Opcode.SEXT : Opcode.TRUNC, mask, type);
    }
}
