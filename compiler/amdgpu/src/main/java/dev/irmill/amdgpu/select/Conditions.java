package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.ALL_ONES;
import static dev.irmill.amdgpu.isa.Operands.ZERO;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Relation;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.Operand;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Compares and selects. A condition is a lane mask, or an immediate of all zeros or ones; the bits of inactive lanes
 * mean nothing.
 *
 * <p>Nearly every scalar instruction writes SCC, so it never holds a value for long: a scalar compare is issued anew
 * right before each of its users.
 */
final class Conditions {
    private record Comparison(Op op, long a, long b, int relation) {}

    private final Emitter emit;
    private final KnownBits known;
    private final Map<Long, Comparison> scalarCompares = new HashMap<>();
    private final Set<Long> uniform = new HashSet<>(List.of(ZERO, ALL_ONES));

    Conditions(Emitter emit, KnownBits known) {
        this.emit = emit;
        this.known = known;
    }

    /** Notes that all active lanes agree. */
    long markUniform(long condition) {
        uniform.add(condition);
        return condition;
    }

    long compare(int relation, boolean signed, long a, long b) {
        if (emit.isVector(a) || emit.isVector(b)) {
            return vectorCompare(signed ? Op.V_CMP_I32 : Op.V_CMP_U32, relation, a, b);
        }
        if (Operand.isImmediate(a) && Operand.isImmediate(b)) {
            int order = signed
                    ? Long.compare(Operand.value(a), Operand.value(b))
                    : Long.compare(known.largest(a), known.largest(b));
            return (relation & (order < 0 ? Relation.LESS : order > 0 ? Relation.GREATER : Relation.EQUAL)) != 0
                    ? ALL_ONES
                    : ZERO;
        }
        Comparison comparison = new Comparison(signed ? Op.S_CMP_I32 : Op.S_CMP_U32, a, b, relation);
        issue(comparison);
        long condition = emit.here(emit.wave().onMasks(Op.S_CSELECT_B32), ALL_ONES, ZERO);
        scalarCompares.put(condition, comparison);
        return markUniform(condition);
    }

    long compare(int relation, boolean signed, Words a, Words b) {
        if (!a.isWide() || a.high() == b.high()) {
            return compare(relation, signed && !a.isWide(), a.low(), b.low());
        }
        if (known.isSignExtended(a) && known.isSignExtended(b)) {
            return compare(relation, signed, a.low(), b.low());
        }
        // The scalar unit has no 64-bit order.
        long condition = vectorCompare(signed ? Op.V_CMP_I64 : Op.V_CMP_U64, relation, emit.wide(a), emit.wide(b));
        return emit.isVector(a) || emit.isVector(b) ? condition : markUniform(condition);
    }

    long vectorCompare(Op op, int relation, long a, long b) {
        if (emit.isVector(b)) {
            return emit.op(op, a, b, Operands.word(relation));
        }
        return emit.op(op, b, a, Operands.word(Relation.swapped(relation)));
    }

    long and(long a, long b) {
        if (a == ZERO || b == ALL_ONES) {
            return a;
        }
        return b == ZERO || a == ALL_ONES ? b : combine(Op.S_AND_B32, a, b);
    }

    long or(long a, long b) {
        if (a == ZERO || b == ALL_ONES) {
            return b;
        }
        return b == ZERO || a == ALL_ONES ? a : combine(Op.S_OR_B32, a, b);
    }

    long xor(long a, long b) {
        if (a == ZERO || b == ZERO) {
            return a == ZERO ? b : a;
        }
        return a == b ? ZERO : combine(Op.S_XOR_B32, a, b);
    }

    /** The first, and not the second. */
    long andNot(long a, long b) {
        return combine(Op.S_AND_NOT1_B32, a, b);
    }

    private long combine(Op op, long a, long b) {
        long result = emit.op(emit.wave().onMasks(op), a, b);
        return uniform.contains(a) && uniform.contains(b) ? markUniform(result) : result;
    }

    /** The active lanes for which a condition holds. */
    Words lanesOf(long condition) {
        return Words.split(emit.op(
                emit.wave().onMasks(Op.S_AND_B32), condition, emit.wave().exec()));
    }

    long select(long condition, long ifTrue, long ifFalse) {
        if (ifTrue == ifFalse || Operand.isImmediate(condition)) {
            return condition == ZERO ? ifFalse : ifTrue;
        }
        long result;
        if (uniform.contains(condition) && !emit.isVector(ifTrue) && !emit.isVector(ifFalse)) {
            toScc(condition);
            result = emit.here(Op.S_CSELECT_B32, ifTrue, ifFalse);
        } else {
            result = emit.op(Op.V_CNDMASK_B32, ifFalse, ifTrue, condition);
        }
        return known.notePossible(result, known.possible(ifTrue) | known.possible(ifFalse));
    }

    Words select(long condition, Words ifTrue, Words ifFalse) {
        return ifTrue.zip(ifFalse, (a, b) -> select(condition, a, b));
    }

    /** Sets SCC to a uniform condition. */
    void toScc(long condition) {
        Comparison comparison = scalarCompares.get(condition);
        if (comparison != null) {
            issue(comparison);
        } else {
            WaveCode wave = emit.wave();
            emit.append(wave.onMasks(Op.S_AND_B32), Operands.written(wave.newDiscard()), condition, wave.exec());
        }
    }

    private void issue(Comparison comparison) {
        emit.here(comparison.op, comparison.a, comparison.b, Operands.word(comparison.relation));
    }

    /** A condition as a word that is zero or not in each lane, which outlasts changes of the active lanes. */
    long toLanes(long condition) {
        return Operand.isImmediate(condition) ? condition : emit.op(Op.V_CNDMASK_B32, ZERO, ALL_ONES, condition);
    }

    long isNonZero(long word) {
        return compare(Relation.NOT_EQUAL, false, ZERO, word);
    }
}
