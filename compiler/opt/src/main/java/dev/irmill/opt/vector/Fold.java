package dev.irmill.opt.vector;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.ConstantBits;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An associative and commutative operation, by which many values may be combined in any order. */
enum Fold {
    ADD(Opcode.ADD, Intrinsic.NONE, Intrinsic.VECTOR_REDUCE_ADD),
    MUL(Opcode.MUL, Intrinsic.NONE, Intrinsic.VECTOR_REDUCE_MUL),
    AND(Opcode.AND, Intrinsic.NONE, Intrinsic.VECTOR_REDUCE_AND),
    OR(Opcode.OR, Intrinsic.NONE, Intrinsic.VECTOR_REDUCE_OR),
    XOR(Opcode.XOR, Intrinsic.NONE, Intrinsic.VECTOR_REDUCE_XOR),
    SMAX(Opcode.CALL, Intrinsic.SMAX, Intrinsic.VECTOR_REDUCE_SMAX),
    SMIN(Opcode.CALL, Intrinsic.SMIN, Intrinsic.VECTOR_REDUCE_SMIN),
    UMAX(Opcode.CALL, Intrinsic.UMAX, Intrinsic.VECTOR_REDUCE_UMAX),
    UMIN(Opcode.CALL, Intrinsic.UMIN, Intrinsic.VECTOR_REDUCE_UMIN),
    FADD(Opcode.FADD, Intrinsic.NONE, Intrinsic.VECTOR_REDUCE_FADD),
    FMUL(Opcode.FMUL, Intrinsic.NONE, Intrinsic.VECTOR_REDUCE_FMUL),
    FMAX(Opcode.CALL, Intrinsic.MAXNUM, Intrinsic.VECTOR_REDUCE_FMAX),
    FMIN(Opcode.CALL, Intrinsic.MINNUM, Intrinsic.VECTOR_REDUCE_FMIN);

    private static final List<Fold> ALL = List.of(values());

    private final Opcode opcode;
    private final Intrinsic intrinsic;
    private final Intrinsic overLanes;

    Fold(Opcode opcode, Intrinsic intrinsic, Intrinsic overLanes) {
        this.opcode = opcode;
        this.intrinsic = intrinsic;
        this.overLanes = overLanes;
    }

    /** Null if the instruction is no such operation. */
    static @Nullable Fold of(Instruction at) {
        for (int i = 0; i < ALL.size(); i++) {
            if (ALL.get(i).opcode == at.opcode() && ALL.get(i).intrinsic == at.intrinsic()) {
                return ALL.get(i);
            }
        }
        return null;
    }

    /** The flags without which the order matters. */
    int requiredFlags() {
        return switch (this) {
            case FADD, FMUL -> Flags.REASSOC;
            case FMAX, FMIN -> Flags.NNAN | Flags.NSZ;
            default -> 0;
        };
    }

    /** What each lane's total starts with, so that the first value can be folded in at the end. */
    Value start(Value first) {
        Constant neutral = neutral(first.type());
        return neutral == null ? first : neutral;
    }

    /** Null where a value may just as well be repeated. */
    private @Nullable Constant neutral(Type type) {
        return switch (this) {
            case ADD, XOR -> type.zero();
            case MUL -> Constants.integer(type, 1);
            case FADD -> real(type, -0.0);
            case FMUL -> real(type, 1.0);
            default -> null;
        };
    }

    private static Constant real(Type type, double value) {
        long bits = type.scalarBits() == Float.SIZE
                ? Integer.toUnsignedLong(Float.floatToIntBits((float) value))
                : Double.doubleToLongBits(value);
        return Objects.requireNonNull(ConstantBits.to(
                type, type.types().integer(type.scalarBits()).constant(bits).bigUnsigned()));
    }

    Value combine(Value left, Value right, IrBuilder builder) {
        return opcode == Opcode.CALL
                ? Lanes.withFlags(builder.intrinsic(intrinsic, left, right), requiredFlags())
                : builder.binary(opcode, left, right, requiredFlags());
    }

    /** The whole total, from the lanes' own and the first value. */
    Value total(Value vector, Value first, IrBuilder builder) {
        Value lanes = combineLanes(vector, builder);
        return neutral(first.type()) == null ? lanes : combine(lanes, first, builder);
    }

    Value combineLanes(Value vector, IrBuilder builder) {
        Type lane = vector.type().scalar();
        Value[] arguments = this == FADD || this == FMUL
                ? new Value[] {Objects.requireNonNull(neutral(lane)), vector}
                : new Value[] {vector};
        return Lanes.withFlags(builder.intrinsic(overLanes, List.of(vector.type()), lane, arguments), requiredFlags());
    }
}
