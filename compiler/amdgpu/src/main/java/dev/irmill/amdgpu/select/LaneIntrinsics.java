package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Controls;
import dev.irmill.amdgpu.isa.LaneShift;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Relation;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.MetadataValue;
import dev.irmill.ir.Value;
import java.util.function.LongUnaryOperator;

/** The intrinsics by which the lanes of a wave see each other. */
final class LaneIntrinsics {
    /** The predicates of {@code llvm.amdgcn.icmp}, from the first one's number on. The last four are signed. */
    private static final int[] RELATIONS = {
        Relation.EQUAL,
        Relation.NOT_EQUAL,
        Relation.GREATER,
        Relation.GREATER | Relation.EQUAL,
        Relation.LESS,
        Relation.LESS | Relation.EQUAL,
        Relation.GREATER,
        Relation.GREATER | Relation.EQUAL,
        Relation.LESS,
        Relation.LESS | Relation.EQUAL
    };

    private static final int FIRST_PREDICATE = 32;
    private static final int FIRST_SIGNED = 6;

    private final Emitter emit;
    private final Longs longs;
    private final Conditions conditions;
    private final Values values;
    private final int waveSize;

    LaneIntrinsics(Units units, Values values) {
        this.emit = units.emit();
        this.longs = units.longs();
        this.conditions = units.conditions();
        this.values = values;
        this.waveSize = emit.wave().processor().waveSize();
    }

    Words ballot(Instruction call) {
        return asNumber(values.word(call.operand(0)), call);
    }

    private Words asNumber(long condition, Instruction call) {
        return longs.resize(conditions.lanesOf(condition), waveSize, call.type().scalarBits(), false);
    }

    /** Older device libraries read the mask of the active lanes by its name. No other register can be read so. */
    Words readActive(Instruction call) {
        String name = call.operand(0) instanceof MetadataValue value
                        && value.metadata() instanceof MetadataNode node
                        && !node.operands().isEmpty()
                ? node.textAt(0)
                : null;
        if ("exec_hi".equals(name) && call.type().isInt(Integer.SIZE)) {
            return Words.of(longs.resize(conditions.lanesOf(Operands.ALL_ONES), waveSize, Long.SIZE, false)
                    .high());
        }
        if (!"exec".equals(name) && !"exec_lo".equals(name)) {
            throw values.unsupported(call, "for the register " + name);
        }
        return asNumber(Operands.ALL_ONES, call);
    }

    Words compare(Instruction call) {
        int predicate = values.constantOf(call, call.operand(2)) - FIRST_PREDICATE;
        if (predicate < 0 || predicate >= RELATIONS.length) {
            throw values.unsupported(call, "with this predicate");
        }
        boolean signed = predicate >= FIRST_SIGNED;
        return asNumber(
                conditions.compare(
                        RELATIONS[predicate],
                        signed,
                        values.extended(call.operand(0), signed),
                        values.extended(call.operand(1), signed)),
                call);
    }

    Words inverseBallot(Instruction call) {
        return Words.of(emit.register(values.resized(call.operand(0), waveSize, false), false));
    }

    Words countUpperLanes(Instruction call) {
        return Words.of(countUpperLanes(values.word(call.operand(0)), values.word(call.operand(1))));
    }

    private long countUpperLanes(long mask, long sum) {
        return waveSize == Integer.SIZE ? sum : emit.op(Op.V_MBCNT_HI_U32_B32, mask, sum);
    }

    Words readFirst(Instruction call) {
        return eachWord(call, emit::scalar);
    }

    Words read(Instruction call) {
        long lane = laneNumber(call.operand(1));
        return eachWord(call, word -> emit.isVector(word) ? emit.op(Op.V_READLANE_B32, word, lane) : word);
    }

    /** Only an active lane can be seen to have changed, so a select will do. */
    Words write(Instruction call) {
        long own = countUpperLanes(Operands.ALL_ONES, emit.op(Op.V_MBCNT_LO_U32_B32, Operands.ALL_ONES, Operands.ZERO));
        long chosen = conditions.compare(Relation.EQUAL, false, own, laneNumber(call.operand(1)));
        return conditions.select(chosen, wordsOf(call, 0).map(emit::scalar), wordsOf(call, 2));
    }

    private long laneNumber(Value number) {
        long lane = values.word(number);
        return Operand.isImmediate(lane) ? Operands.word(Operands.value(lane) & (waveSize - 1)) : emit.scalar(lane);
    }

    private Words eachWord(Instruction call, LongUnaryOperator move) {
        if (!call.type().isInt(1)) {
            return values.of(call.operand(0)).map(move);
        }
        return Words.of(conditions.isNonZero(move.applyAsLong(conditions.toLanes(values.word(call.operand(0))))));
    }

    private Words wordsOf(Instruction call, int operand) {
        if (call.type().isInt(1)) {
            throw values.unsupported(call, "on i1");
        }
        return values.of(call.operand(operand));
    }

    /** These use the crossbar of LDS, and none of its memory. */
    Words permute(Op op, Instruction call) {
        return throughLds(op, values.word(call.operand(0)), emit.vgpr(values.word(call.operand(1))), 0);
    }

    Words swizzle(Instruction call) {
        return throughLds(
                Op.DS_SWIZZLE_B32,
                values.word(call.operand(0)),
                Operands.NONE,
                values.constantOf(call, call.operand(1)) & 0xffff);
    }

    private Words throughLds(Op op, long address, long data, int offset) {
        long result = emit.wave().newRegister(true, 1);
        emit.append(
                op,
                new Access(
                                Operands.written(result),
                                emit.vgpr(address),
                                data,
                                Operands.NONE,
                                Operands.NONE,
                                offset,
                                Space.LDS,
                                0)
                        .operands());
        return Words.of(result);
    }

    /** {@code update.dpp} has an old value before the source. {@code mov.dpp} has none, and the source stands in. */
    Words shift(Instruction call) {
        int at = call.argumentCount() - 4;
        LaneShift shift = new LaneShift(
                values.constantOf(call, call.operand(at)),
                values.constantOf(call, call.operand(at + 1)) & 0xf,
                values.constantOf(call, call.operand(at + 2)) & 0xf,
                values.constantOf(call, call.operand(at + 3)) != 0);
        if (shift.pattern(emit.generation()) == null) {
            throw values.unsupported(
                    call,
                    "with the control " + shift.control() + " on " + emit.wave().processor());
        }
        return wordsOf(call, 0).zip(wordsOf(call, at - 1), (old, source) -> {
            long result = emit.tuple(true, old);
            emit.append(
                    Op.V_MOV_B32_DPP,
                    Operands.written(result),
                    emit.vgpr(source),
                    Operands.word(shift.field()),
                    result);
            return result;
        });
    }

    Words permuteRows(Op op, Instruction call) {
        values.available(op, call);
        long low = emit.register(values.of(call.operand(2)), false);
        long high = emit.register(values.of(call.operand(3)), false);
        int controls = values.constantOf(call, call.operand(4)) * Controls.FETCH_INACTIVE
                | values.constantOf(call, call.operand(5)) * Controls.ZERO_FILL;
        return wordsOf(call, 0).zip(wordsOf(call, 1), (old, source) -> {
            long result = emit.tuple(true, old);
            emit.append(op, Operands.written(result), emit.vgpr(source), low, high, Operands.word(controls), result);
            return result;
        });
    }
}
