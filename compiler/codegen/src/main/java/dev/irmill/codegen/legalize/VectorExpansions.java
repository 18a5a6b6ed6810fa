package dev.irmill.codegen.legalize;

import static dev.irmill.codegen.legalize.Registers.isMask;
import static dev.irmill.codegen.legalize.Registers.length;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites an operation on vectors that the target lacks as others on whole vectors, so that it need not be done lane by
 * lane. It leaves alone the vectors for which there are no registers.
 */
final class VectorExpansions {
    /** A shuffle of masks that moves no more runs of lanes than this is done by shifts of an integer. */
    private static final int MOST_RUNS = 2;

    private final Emitter emit;

    VectorExpansions(Emitter emit) {
        this.emit = emit;
    }

    /** What replaces an instruction with a vector result, or null if it stays. */
    @Nullable
    Value expand(Instruction at) {
        Type type = at.type();
        if (type.isScalable() || !emit.hasRegistersFor(type)) {
            return null;
        }
        if (at.is(Opcode.GEP)) {
            return address(at);
        }
        if (at.is(Opcode.SHUFFLE_VECTOR)) {
            return isMask(type) && emit.registerFor(type) != null ? shuffleBits(at) : null;
        }
        boolean computes =
                at.opcode().isIntBinary() || at.opcode().isCast() || at.opcode().isCompare();
        if (!computes || at.is(Opcode.BITCAST) || emit.isStrict()) {
            return at.is(Opcode.SELECT) && isMask(type) ? chooseBits(at) : null;
        }
        if (at.opcode().isBitwise() || LaneWise.widestSelected(emit, at) > 0) {
            return null;
        }
        if (at.opcode().isCast()) {
            return cast(at);
        }
        if (isMask(at.operand(0).type())) {
            return Booleans.expand(emit, at);
        }
        return at.opcode().isShift() ? shift(at) : null;
    }

    private @Nullable Value address(Instruction gep) {
        GepOffset offset = GepOffset.of(gep, emit.layout);
        Type words = emit.bitsType(gep.type());
        if (offset == null || emit.layout.indexBits(gep.type().scalar()) != words.scalarBits()) {
            return null;
        }
        Value sum = spread(emit.add(emit.bits(gep.operand(0)), offset.constant()), words);
        for (GepOffset.Term term : offset.terms()) {
            Value index = emit.resize(term.index(), words.scalarBits(), true);
            sum = emit.add(sum, spread(Division.times(emit, index, BigInteger.valueOf(term.scale())), words));
        }
        return emit.reinterpret(sum, gep.type());
    }

    private Value spread(Value value, Type vector) {
        if (value.type().isVector()) {
            return value;
        }
        Value first = emit.builder.insertElement(vector.poison(), value, 0);
        return VectorIntrinsics.shuffle(emit, first, vector.poison(), length(vector), lane -> 0);
    }

    private @Nullable Value chooseBits(Instruction select) {
        Value condition = select.operand(0);
        if (!condition.type().isVector()) {
            return null;
        }
        // In a register, the lanes that are not chosen cannot be poison.
        return emit.or(emit.and(condition, select.operand(1)), emit.and(emit.not(condition), select.operand(2)));
    }

    private @Nullable Value shuffleBits(Instruction shuffle) {
        int[] sources = LaneMoves.sourcesOf(shuffle);
        int length = length(shuffle.operand(0).type());
        if (emit.target.selects(shuffle) || Math.max(length, sources.length) > Long.SIZE) {
            return null;
        }
        // The lanes of the result that each operand fills from each distance.
        Map<List<Integer>, Long> runs = new LinkedHashMap<>();
        for (int lane = 0; lane < sources.length; lane++) {
            int source = sources[lane];
            if (source >= 0 && !Identities.isZero(shuffle.operand(source / length))) {
                runs.merge(List.of(source / length, lane - source % length), 1L << lane, (one, other) -> one | other);
            }
        }
        if (runs.size() > MOST_RUNS) {
            return null;
        }
        Value bits = emit.types.i64().zero();
        for (Map.Entry<List<Integer>, Long> run : runs.entrySet()) {
            Value own = emit.reinterpret(shuffle.operand(run.getKey().get(0)), emit.types.integer(length));
            Value word = emit.unsigned(own, bits.type());
            int distance = run.getKey().get(1);
            Value moved = distance >= 0 ? emit.shl(word, distance) : emit.lshr(word, -distance);
            bits = emit.or(bits, emit.and(moved, run.getValue()));
        }
        return emit.reinterpret(emit.resize(bits, sources.length, false), shuffle.type());
    }

    private @Nullable Value cast(Instruction at) {
        Value value = at.operand(0);
        Type type = at.type();
        int from = value.type().scalarBits();
        int to = type.scalarBits();
        if (!emit.hasRegistersFor(value.type())) {
            return null;
        }
        Type words = type.withScalar(emit.types.i32());
        return switch (at.opcode()) {
            case SEXT, ZEXT -> from > 1 && to > 2 * from ? inSteps(at, 2 * from) : null;
            case TRUNC -> {
                if (to == 1) {
                    yield emit.compare(Predicate.EQ, emit.and(value, 1), 1);
                }
                yield from > 2 * to ? inSteps(at, from / 2) : null;
            }
            case SITOFP, UITOFP -> {
                boolean signed = at.is(Opcode.SITOFP);
                boolean fits = from < Integer.SIZE || (!signed && at.has(Flags.NNEG));
                Value wide = fits ? emit.resize(value, Math.max(from, Integer.SIZE), signed) : null;
                yield wide == null ? null : emit.cast(Opcode.SITOFP, wide, type);
            }
            case FPTOSI, FPTOUI ->
                to < Integer.SIZE ? emit.unsigned(emit.cast(Opcode.FPTOSI, value, words), type) : null;
            default -> null;
        };
    }

    private Value inSteps(Instruction cast, int bits) {
        Value between = emit.cast(cast.opcode(), cast.operand(0), cast.type().withScalar(emit.types.integer(bits)));
        return emit.cast(cast.opcode(), between, cast.type());
    }

    /** Lanes of twice the width may have a shift that these lack; and a shift left by constants is a product. */
    private @Nullable Value shift(Instruction at) {
        Type type = at.type();
        Value count = at.operand(1);
        if (at.is(Opcode.SHL) && count instanceof Constant && type.scalarBits() < Long.SIZE) {
            return emit.mul(at.operand(0), emit.shl(Emitter.number(type, 1), count));
        }
        boolean uniform = count.is(Opcode.SHUFFLE_VECTOR) && Identities.isZero(((Instruction) count).operand(2));
        Type words = type.withScalar(emit.types.i32());
        Instruction wider = Instructions.binary(at.opcode(), words.poison(), words.poison(), 0);
        boolean narrow = type.scalarBits() < (uniform ? Short.SIZE : Integer.SIZE);
        if (!narrow || LaneWise.widestSelected(emit, wider) == 0) {
            return null;
        }
        Value value = emit.builder.resize(at.operand(0), words, at.is(Opcode.ASHR));
        return emit.unsigned(emit.builder.binary(at.opcode(), value, emit.unsigned(count, words)), type);
    }
}
