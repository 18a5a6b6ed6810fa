package dev.irmill.codegen.legalize;

import static dev.irmill.codegen.legalize.Registers.isMask;
import static dev.irmill.codegen.legalize.Registers.length;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits the instructions that move lanes: out of a vector, into one, about, and into lanes of another size. */
final class LaneMoves {
    private static final int POISON = -1;

    private final Emitter emit;
    private final VectorForms forms;
    private final Registers registers;

    LaneMoves(Emitter emit, VectorForms forms) {
        this.emit = emit;
        this.forms = forms;
        registers = forms.registers;
    }

    /** The lane that an index names; -1 if it is not known, and the length if it lies past the end. */
    private static int laneAt(Value index, int length) {
        return index instanceof ConstantInt known
                ? known.bigUnsigned().min(BigInteger.valueOf(length)).intValue()
                : -1;
    }

    Value extract(Value vector, Value index) {
        int length = length(vector.type());
        int lane = laneAt(index, length);
        if (lane == length) {
            return vector.type().scalar().poison();
        }
        Type register = forms.hasLanes(vector) ? null : forms.heldIn(vector);
        if (lane >= 0) {
            if (register == null || !((Local) vector).hasOneUse()) {
                return forms.lanes(vector)[lane];
            }
            int within = lane % length(register);
            Value alone = registers
                    .unpack(forms.parts(vector)[lane / length(register)], within, within + 1)
                    .get(0);
            return emit.cast(Opcode.TRUNC, alone, vector.type().scalar());
        }
        if (register != null && isIndexable(vector.type())) {
            return emit.load(vector.type().scalar(), laneIn(spill(vector), vector.type(), index));
        }
        Value[] lanes = forms.lanes(vector);
        Value wide = emit.resize(index, Integer.SIZE, false);
        Value result = lanes[0];
        for (int other = 1; other < length; other++) {
            result = emit.select(emit.compare(Predicate.EQ, wide, other), lanes[other], result);
        }
        return result;
    }

    /** Whether a lane can be found in memory, and an index be kept within the vector by a mask. */
    private static boolean isIndexable(Type vector) {
        return !isMask(vector) && length(vector) > 2 && Integer.bitCount(length(vector)) == 1;
    }

    private Value spill(Value vector) {
        Value[] parts = forms.parts(vector);
        Value slot = emit.scratch(emit.types.array(vector.type().scalar(), length(vector.type())));
        for (int i = 0; i < parts.length; i++) {
            emit.builder.store(parts[i], emit.builder.offset(slot, i * emit.layout.storeSize(parts[i].type()), 0), 1);
        }
        return slot;
    }

    private Value laneIn(Value slot, Type vector, Value index) {
        Value within = emit.and(emit.resize(index, Long.SIZE, false), length(vector) - 1);
        return emit.builder.gep(vector.scalar(), 0, slot, within);
    }

    Value[] insert(Instruction at) {
        Value vector = at.operand(0);
        Value element = at.operand(1);
        int lane = laneAt(at.operand(2), length(at.type()));
        Type register = forms.hasLanes(vector) || isMask(at.type()) ? null : forms.heldIn(vector);
        if (register != null && lane >= 0 && lane < length(at.type())) {
            Value[] parts = forms.parts(vector).clone();
            int part = lane / length(register);
            parts[part] = emit.builder.insertElement(parts[part], element, lane % length(register));
            return parts;
        }
        if (register != null && lane < 0 && isIndexable(at.type())) {
            Value slot = spill(vector);
            emit.store(element, laneIn(slot, at.type(), at.operand(2)));
            Value[] parts = new Value[forms.parts(vector).length];
            long size = emit.layout.storeSize(register);
            Arrays.setAll(parts, i -> emit.builder.load(register, emit.builder.offset(slot, i * size, 0), 1));
            return parts;
        }
        Value[] lanes = forms.lanes(vector).clone();
        if (lane < 0) {
            Value index = emit.resize(at.operand(2), Integer.SIZE, false);
            Arrays.setAll(lanes, i -> emit.select(emit.compare(Predicate.EQ, index, i), element, lanes[i]));
        } else if (lane < lanes.length) {
            lanes[lane] = element;
        }
        return lanes;
    }

    static int[] sourcesOf(Instruction shuffle) {
        Constant mask = (Constant) shuffle.operand(2);
        int[] sources = new int[length(shuffle.type())];
        Arrays.setAll(sources, i -> mask.element(i) instanceof ConstantInt source ? (int) source.unsigned() : POISON);
        return sources;
    }

    Value[] shuffle(Instruction at) {
        int[] sources = sourcesOf(at);
        int length = length(at.operand(0).type());
        boolean splat = Arrays.stream(sources).allMatch(source -> source == sources[0] && source < length);
        Value[] inRegisters = splat && forms.hasLanes(at.operand(0)) ? null : shuffleRegisters(at, sources);
        if (inRegisters != null) {
            return inRegisters;
        }
        Value[] lanes = new Value[sources.length];
        for (int i = 0; i < lanes.length; i++) {
            int source = sources[i];
            lanes[i] = source < 0
                    ? at.type().scalar().poison()
                    : forms.lanes(at.operand(source / length))[source % length];
        }
        return lanes;
    }

    /** Null unless an operand is in registers, and there are such for the result. */
    private Value @Nullable [] shuffleRegisters(Instruction at, int[] sources) {
        Type from = forms.heldIn(at.operand(0)) != null ? forms.heldIn(at.operand(0)) : forms.heldIn(at.operand(1));
        if (from != null && isMask(from)) {
            from = emit.registerFor(at.operand(0).type().withScalar(emit.types.i32()));
        }
        Type to = from == null ? null : emit.registerFor(at.type().withScalar(from.scalar()));
        if (from == null || to == null) {
            return null;
        }
        List<Value> inputs = new ArrayList<>(List.of(forms.packed(at.operand(0), from)));
        inputs.addAll(List.of(forms.packed(at.operand(1), from)));
        int step = length(to);
        Value[] result = new Value[sources.length / step];
        Arrays.setAll(result, i -> gather(inputs, Arrays.copyOfRange(sources, i * step, (i + 1) * step), to));
        return result;
    }

    /** One register of a shuffle's result. It takes from two of the inputs at a time, and merges what that gives. */
    private Value gather(List<Value> inputs, int[] sources, Type type) {
        int step = length(inputs.get(0).type());
        int[] used = IntStream.of(sources)
                .filter(source -> source >= 0 && !(inputs.get(source / step) instanceof Poison))
                .map(source -> source / step)
                .distinct()
                .toArray();
        Value result = type.poison();
        for (int at = 0; at < used.length; at += 2) {
            int first = used[at];
            int second = at + 1 < used.length ? used[at + 1] : POISON;
            IntUnaryOperator pick = lane -> {
                int input = sources[lane] < 0 ? Integer.MIN_VALUE : sources[lane] / step;
                if (input == first) {
                    return sources[lane] % step;
                }
                return input == second ? step + sources[lane] % step : POISON;
            };
            Value pair = inputs.get(first);
            boolean unmoved = pair.type() == type
                    && IntStream.range(0, step)
                            .allMatch(lane -> pick.applyAsInt(lane) < 0 || pick.applyAsInt(lane) == lane);
            if (!unmoved) {
                Value other = second == POISON ? pair.type().poison() : inputs.get(second);
                pair = VectorIntrinsics.shuffle(emit, pair, other, sources.length, pick);
            }
            IntUnaryOperator merge =
                    lane -> sources[lane] < 0 ? POISON : pick.applyAsInt(lane) < 0 ? lane : sources.length + lane;
            result = at == 0 ? pair : VectorIntrinsics.shuffle(emit, result, pair, sources.length, merge);
        }
        return result;
    }

    Value[] bitcast(Value value, Type type, WideMasks masks) {
        Type from = forms.heldIn(value);
        Value[] parts;
        if (isMask(value.type())) {
            Value bits = from != null && type.isInt() ? masks.toInteger(value, type) : null;
            parts = bits == null ? null : new Value[] {bits};
        } else if (isMask(type)) {
            parts = value.type().isInt() ? toMasks(value, type) : null;
        } else {
            parts = from != null ? reinterpret(forms.parts(value), type) : toRegister(value, type);
        }
        return parts != null ? parts : regroup(forms.lanes(value), type);
    }

    private Value @Nullable [] toMasks(Value bits, Type type) {
        Type register = emit.registerFor(type);
        if (register == null) {
            return null;
        }
        Value[] parts = new Value[length(type) / length(register)];
        Arrays.setAll(parts, i -> registers.maskOfBits(emit.lshr(bits, (long) i * length(register)), register));
        return parts;
    }

    private Value @Nullable [] toRegister(Value value, Type type) {
        if (value.type().isVector()
                || !emit.isLegal(value.type())
                || !emit.isLegal(type)
                || value instanceof Constant) {
            return null;
        }
        Value register = registers.tryInsert(Instructions.cast(Opcode.BITCAST, value, type));
        return register == null ? null : new Value[] {register};
    }

    private Value @Nullable [] reinterpret(Value[] parts, Type type) {
        long bits = emit.layout.sizeInBits(parts[0].type());
        long laneBits = emit.layout.sizeInBits(type.scalar());
        boolean lanes = type.isVector() && bits > laneBits && bits % laneBits == 0;
        Type to = lanes ? emit.types.vector(type.scalar(), (int) (bits / laneBits)) : type.scalar();
        if (lanes ? emit.isLegal(to) : bits == laneBits && emit.target.selects(sample(parts[0].type(), to))) {
            return Stream.of(parts)
                    .map(part -> emit.cast(Opcode.BITCAST, part, to))
                    .toArray(Value[]::new);
        }
        if (laneBits <= Long.SIZE || bits <= Long.SIZE) {
            return null;
        }
        List<Value> words = new ArrayList<>();
        for (Value part : parts) {
            Value whole =
                    emit.cast(Opcode.BITCAST, part, emit.types.vector(emit.types.i64(), (int) (bits / Long.SIZE)));
            words.addAll(registers.unpack(whole, 0, length(whole.type())));
        }
        return regroup(words.toArray(Splitter.NO_PARTS), type);
    }

    private static Instruction sample(Type from, Type to) {
        return Instructions.cast(Opcode.BITCAST, from.poison(), to);
    }

    /** Builds each new lane from the old ones that overlap it. A scalar counts as one lane. */
    private Value[] regroup(Value[] source, Type type) {
        Type word = emit.bitsType(type.scalar());
        long from = emit.layout.sizeInBits(source[0].type());
        long to = word.scalarBits();
        Value[] lanes = new Value[length(type)];
        for (int lane = 0; lane < lanes.length; lane++) {
            long start = lane * to;
            Value bits = word.zero();
            for (int i = (int) (start / from); i * from < start + to; i++) {
                Value piece = emit.unsigned(emit.lshr(emit.bits(source[i]), Math.max(0, start - i * from)), word);
                bits = emit.or(bits, emit.shl(piece, Math.max(0, i * from - start)));
            }
            lanes[lane] = emit.reinterpret(bits, type.scalar());
        }
        return lanes;
    }
}
