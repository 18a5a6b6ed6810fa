package dev.irmill.codegen.legalize;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces vectors by registers where the target has an instruction for the operation, and by lanes where it has none.
 *
 * <p>A value stays in the form in which it was made, and is packed or unpacked only for a user that needs the other.
 * The {@code i1} lanes of a compare of registers stay a <em>mask</em>: registers with all ones or zeros in each lane.
 */
final class VectorSplitter extends Splitter {
    /** Makes one part of a result. */
    private interface Operation {
        Value apply(Value[] operands);
    }

    private final Registers registers;

    /** The lanes already taken from registers in the current block. */
    private Map<Value, Value[]> unpacked = new HashMap<>();

    private @Nullable Block unpackedIn;

    VectorSplitter(Emitter emit) {
        super(emit);
        this.registers = new Registers(emit);
    }

    /** Whether the instruction does no more with a vector than any register allows. */
    static boolean onlyMoves(Instruction at) {
        return switch (at.opcode()) {
            case LOAD, STORE, PHI, RET, CALL, INVOKE, EXTRACT_VALUE, INSERT_VALUE -> true;
            case BITCAST -> at.type().isVector() && at.operand(0).type().isVector();
            default -> false;
        };
    }

    @Override
    boolean splits(Type type) {
        return type.isVector();
    }

    @Override
    List<Type> partTypes(Type type) {
        Type register = emit.registerFor(type);
        Type part = register != null ? register : type.scalar();
        return Collections.nCopies(length(type) / length(part), part);
    }

    private static int length(Type type) {
        return type.isVector() ? (int) type.elementCount() : 1;
    }

    @Override
    Value[] partsOfConstant(Constant constant) {
        Value[] lanes = new Value[length(constant.type())];
        Arrays.setAll(lanes, lane -> Objects.requireNonNull(constant.element(lane)));
        return lanes;
    }

    @Override
    Value[] partsOfArgument(Argument argument) {
        return open(argument);
    }

    /** The parts of a value that the target gives whole. */
    private Value[] open(Value whole) {
        if (emit.isLegal(whole.type())) {
            return new Value[] {whole};
        }
        Value[] lanes = new Value[length(whole.type())];
        Arrays.setAll(lanes, lane -> emit.builder.extractElement(whole, lane));
        return lanes;
    }

    @Override
    Value[] phiParts(Value value) {
        unpacked = new HashMap<>();
        Type register = emit.registerFor(value.type());
        return register == null ? lanes(value) : packed(value, register);
    }

    // The two forms

    /** The register type in which a value is held now; null if it is held in lanes. */
    private @Nullable Type heldIn(Value value) {
        Type part = value instanceof Constant ? null : parts(value)[0].type();
        return part != null && part.isVector() ? part : null;
    }

    private Value[] lanes(Value value) {
        Type register = heldIn(value);
        if (register == null) {
            return parts(value);
        }
        return unpacked.computeIfAbsent(value, key -> {
            List<Value> lanes = new ArrayList<>();
            for (Value part : parts(value)) {
                for (Value lane : registers.unpack(part, 0, length(register))) {
                    lanes.add(emit.cast(Opcode.TRUNC, lane, value.type().scalar()));
                }
            }
            return lanes.toArray(NO_PARTS);
        });
    }

    /** A value in registers of this type, whose lanes are its own or, for a mask, any integers. */
    private Value[] packed(Value value, Type register) {
        if (heldIn(value) == register) {
            return parts(value);
        }
        List<Value> lanes = new ArrayList<>();
        for (Value lane : lanes(value)) {
            lanes.add(emit.cast(Opcode.SEXT, lane, register.scalar()));
        }
        int step = length(register);
        Value[] result = new Value[lanes.size() / step];
        Arrays.setAll(result, i -> registers.pack(register, lanes.subList(i * step, (i + 1) * step)));
        return result;
    }

    // Instructions

    @Override
    void rewrite(Instruction at) {
        if (at.block() != unpackedIn) {
            unpackedIn = at.block();
            unpacked = new HashMap<>();
        }
        switch (at.opcode()) {
            case LOAD -> define(at, load(at));
            case STORE -> store(at);
            case EXTRACT_ELEMENT -> define(at, extract(at.operand(0), at.operand(1)));
            case INSERT_ELEMENT -> define(at, insert(at));
            case SHUFFLE_VECTOR -> define(at, shuffle(at));
            case BITCAST -> define(at, bitcast(at.operand(0), at.type()));
            case RET, CALL, INVOKE, EXTRACT_VALUE, INSERT_VALUE -> rewriteBoundary(at);
            default -> {
                if (!at.opcode().isPure()) {
                    throw cannotSplit(at);
                }
                Value[] inRegisters = onRegisters(at);
                define(at, inRegisters != null ? inRegisters : onLanes(at));
            }
        }
    }

    private Value[] load(Instruction load) {
        List<Type> types = partTypes(load.type());
        Value[] parts = new Value[types.size()];
        Arrays.setAll(parts, i -> emit.loadPart(load, types.get(i), i * emit.layout.storeSize(types.get(i))));
        return parts;
    }

    private void store(Instruction store) {
        Value value = store.operand(0);
        Type register = emit.registerFor(value.type());
        boolean whole = value instanceof Constant || !store.isSimpleAccess();
        Value[] parts = register != null && whole ? packed(value, register) : parts(value);
        for (int i = 0; i < parts.length; i++) {
            emit.storePart(store, parts[i], i * emit.layout.storeSize(parts[i].type()));
        }
        define(store, NO_PARTS);
    }

    private Value extract(Value vector, Value index) {
        int length = length(vector.type());
        if (index instanceof ConstantInt known) {
            if (known.bigUnsigned().compareTo(BigInteger.valueOf(length)) >= 0) {
                return vector.type().scalar().poison();
            }
            int lane = (int) known.unsigned();
            Type register = heldIn(vector);
            if (register == null || !((Local) vector).hasOneUse()) {
                return lanes(vector)[lane];
            }
            int within = lane % length(register);
            Value alone = registers
                    .unpack(parts(vector)[lane / length(register)], within, within + 1)
                    .get(0);
            return emit.cast(Opcode.TRUNC, alone, vector.type().scalar());
        }
        Value[] lanes = lanes(vector);
        Value wide = emit.resize(index, Integer.SIZE, false);
        Value result = lanes[0];
        for (int lane = 1; lane < length; lane++) {
            result = emit.select(emit.compare(Predicate.EQ, wide, lane), lanes[lane], result);
        }
        return result;
    }

    private Value[] insert(Instruction at) {
        Value[] lanes = lanes(at.operand(0)).clone();
        Value index = emit.resize(at.operand(2), Integer.SIZE, false);
        if (!(index instanceof ConstantInt known)) {
            Arrays.setAll(lanes, i -> emit.select(emit.compare(Predicate.EQ, index, i), at.operand(1), lanes[i]));
        } else if (known.unsigned() < lanes.length) {
            lanes[(int) known.unsigned()] = at.operand(1);
        }
        return lanes;
    }

    private Value[] shuffle(Instruction at) {
        Constant mask = (Constant) at.operand(2);
        int[] sources = new int[length(at.type())];
        Arrays.setAll(sources, i -> mask.element(i) instanceof ConstantInt source ? (int) source.unsigned() : -1);
        Value[] inRegisters = shuffleRegisters(at, sources);
        if (inRegisters != null) {
            return inRegisters;
        }
        int length = length(at.operand(0).type());
        Value[] lanes = new Value[sources.length];
        for (int i = 0; i < lanes.length; i++) {
            int source = sources[i];
            lanes[i] = source < 0 ? at.type().scalar().poison() : lanes(at.operand(source / length))[source % length];
        }
        return lanes;
    }

    /** Each register of the result must be one of the operands' registers, or a shuffle of two that the target has. */
    private Value @Nullable [] shuffleRegisters(Instruction at, int[] sources) {
        Type register = heldIn(at.operand(0)) != null ? heldIn(at.operand(0)) : heldIn(at.operand(1));
        if (register == null
                || register != emit.registerFor(at.type())
                || register.scalar() != at.type().scalar()) {
            return null;
        }
        int step = length(register);
        List<Value> inputs = new ArrayList<>(List.of(packed(at.operand(0), register)));
        inputs.addAll(List.of(packed(at.operand(1), register)));
        Value[] result = new Value[sources.length / step];
        for (int i = 0; i < result.length; i++) {
            int[] own = Arrays.copyOfRange(sources, i * step, (i + 1) * step);
            int[] used = IntStream.of(own)
                    .filter(source -> source >= 0)
                    .map(source -> source / step)
                    .distinct()
                    .toArray();
            if (used.length > 2) {
                return null;
            }
            Arrays.setAll(own, k -> own[k] < 0 ? -1 : own[k] % step + (own[k] / step == used[0] ? 0 : step));
            Value first = used.length > 0 ? inputs.get(used[0]) : register.poison();
            Value second = used.length > 1 ? inputs.get(used[1]) : register.poison();
            Value shuffled = IntStream.range(0, step).allMatch(k -> own[k] < 0 || own[k] == k)
                    ? first
                    : registers.tryInsert(Instructions.shuffle(first, second, VectorIntrinsics.mask(emit, own)));
            if (shuffled == null) {
                return null;
            }
            result[i] = shuffled;
        }
        return result;
    }

    private Value[] bitcast(Value value, Type type) {
        Type from = heldIn(value);
        Type to = type.isVector() ? emit.registerFor(type) : null;
        if (from != null && from.scalar() != value.type().scalar()) {
            Value gathered = type.isInt() ? signBits(parts(value), type) : null;
            if (gathered != null) {
                return new Value[] {gathered};
            }
        } else if (from != null && to != null && emit.layout.sizeInBits(from) == emit.layout.sizeInBits(to)) {
            return Stream.of(parts(value))
                    .map(part -> emit.cast(Opcode.BITCAST, part, to))
                    .toArray(Value[]::new);
        }
        return regroup(lanes(value), type);
    }

    private @Nullable Value signBits(Value[] mask, Type type) {
        Value result = type.zero();
        for (int i = 0; i < mask.length; i++) {
            Value bits = emit.target.signBits(emit.builder, mask[i]);
            if (bits == null) {
                return null;
            }
            result = emit.or(result, emit.shl(emit.unsigned(bits, type), (long) i * length(mask[i].type())));
        }
        return result;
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

    /** For what takes or gives whole vectors: calls, and the structs of results. */
    private void rewriteBoundary(Instruction at) {
        Intrinsic intrinsic = at.intrinsic();
        if (intrinsic != Intrinsic.NONE && intrinsic != Intrinsic.OTHER && !emit.isLegal(at.type())) {
            Type register = Objects.requireNonNull(emit.registerFor(at.type()));
            define(at, each(at, at.argumentCount(), register, register, operands -> {
                return emit.builder.emit(emit.intrinsicCall(intrinsic, register, operands));
            }));
            return;
        }

        for (int i = 0; i < at.operandCount(); i++) {
            if (splits(at.operand(i).type())) {
                at.setOperand(i, close(at.operand(i)));
            }
        }
        if (splits(at.type())) {
            emit.before(emit.isLegal(at.type()) ? at : Emitter.after(at));
            keep(at, open(at));
        }
    }

    private Value close(Value value) {
        if (emit.isLegal(value.type())) {
            return packed(value, value.type())[0];
        }
        Value whole = value.type().poison();
        Value[] lanes = lanes(value);
        for (int lane = 0; lane < lanes.length; lane++) {
            whole = emit.builder.insertElement(whole, lanes[lane], lane);
        }
        return whole;
    }

    // Operations that go lane by lane

    private Value[] onLanes(Instruction at) {
        Type lane = at.type().scalar();
        return each(at, at.operandCount(), null, lane, operands -> copyFor(at, lane, operands));
    }

    /**
     * Makes each part of a result from the operands' parts: in this register type, or lanes. Scalars serve all parts.
     */
    private Value[] each(Instruction at, int operandCount, @Nullable Type register, Type part, Operation operation) {
        Value[][] all = new Value[operandCount][];
        for (int i = 0; i < operandCount; i++) {
            Value operand = at.operand(i);
            all[i] = register != null && splits(operand.type()) ? packed(operand, register) : lanes(operand);
        }
        Value[] result = new Value[length(at.type()) / length(part)];
        for (int k = 0; k < result.length; k++) {
            Value[] operands = new Value[operandCount];
            for (int i = 0; i < operandCount; i++) {
                operands[i] = all[i][all[i].length == 1 ? 0 : k];
            }
            result[k] = operation.apply(operands);
        }
        return result;
    }

    private Value @Nullable [] onRegisters(Instruction at) {
        if (at.is(Opcode.GEP) || at.opcode().isDivision()) {
            return null;
        }
        if (at.opcode().isCompare()) {
            return compare(at);
        }
        if (at.operand(0).type().isVector() && at.operand(0).type().scalar().isInt(1)) {
            return onMasks(at);
        }
        Type register = emit.registerFor(at.type());
        Type source = emit.registerFor(at.operand(at.operandCount() - 1).type());
        if (register == null || source == null || length(register) != length(source)) {
            return null;
        }
        if (at.is(Opcode.FREEZE) && heldIn(at.operand(0)) != null) {
            return parts(at.operand(0));
        }
        boolean takesAny = at.is(Opcode.SELECT);
        for (int k = 0; !takesAny && k < length(at.type()) / length(register); k++) {
            if (!emit.target.selects(copyOf(at, register, samples(at, source, k)))) {
                return null;
            }
        }
        return each(at, at.operandCount(), source, register, operands -> copyFor(at, register, operands));
    }

    /** Operands to ask the target with. Only constants can matter to it, as the amount of a shift does. */
    private Value[] samples(Instruction at, Type register, int part) {
        Value[] samples = new Value[at.operandCount()];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = at.operand(i) instanceof Constant known ? packed(known, register)[part] : register.poison();
        }
        return samples;
    }

    private Value @Nullable [] compare(Instruction at) {
        Type register = emit.registerFor(at.operand(0).type());
        if (register == null || (heldIn(at.operand(0)) == null && heldIn(at.operand(1)) == null)) {
            return null;
        }
        Value[] left = packed(at.operand(0), register);
        Value[] right = packed(at.operand(1), register);
        Value[] mask = new Value[left.length];
        for (int i = 0; i < mask.length; i++) {
            Value part = registers.compare(at.predicate(), at.flags(), left[i], right[i]);
            if (part == null) {
                return null;
            }
            mask[i] = part;
        }
        return mask;
    }

    /** For an instruction whose first operand has {@code i1} lanes. */
    private Value @Nullable [] onMasks(Instruction at) {
        Type mask = heldIn(at.operand(0));
        if (mask == null || !registers.has(Opcode.AND, mask) || !registers.has(Opcode.XOR, mask)) {
            return null;
        }
        Value[] condition = parts(at.operand(0));
        if (at.opcode().isBitwise() && registers.has(at.opcode(), mask)) {
            return each(at, 2, mask, mask, operands -> emit.builder.binary(at.opcode(), operands[0], operands[1]));
        }
        Type register = at.type().scalar().isInt(1) ? mask : emit.registerFor(at.type());
        if (register == null || emit.bitsType(register) != mask) {
            return null;
        }
        return switch (at.opcode()) {
            case SEXT, FREEZE -> condition;
            case ZEXT -> Stream.of(condition).map(part -> emit.and(part, 1)).toArray(Value[]::new);
            case SELECT -> {
                Value[] ifTrue = packed(at.operand(1), register);
                Value[] ifFalse = packed(at.operand(2), register);
                Value[] result = new Value[condition.length];
                Arrays.setAll(result, i -> registers.blend(condition[i], ifTrue[i], ifFalse[i]));
                yield result;
            }
            default -> null;
        };
    }
}
