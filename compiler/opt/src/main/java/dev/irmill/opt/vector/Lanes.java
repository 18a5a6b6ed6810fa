package dev.irmill.opt.vector;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Which operations can be done on all lanes at once, and the vector instructions that move lanes about. */
final class Lanes {
    private Lanes() {}

    /** Whether vector registers hold values of this type, or masks of it. */
    static boolean isLane(Type type) {
        int bits = type.scalarBits();
        if (type.isInt()) {
            return bits == 1 || (bits >= Byte.SIZE && bits <= Long.SIZE && Integer.bitCount(bits) == 1);
        }
        return type == type.types().f32() || type == type.types().f64();
    }

    static boolean isLaneInMemory(Type type) {
        return isLane(type) && !type.isInt(1);
    }

    /** A loop may also move pointers about, though it computes nothing on them. */
    static boolean isMovable(Type type) {
        return isLaneInMemory(type) || type == type.types().ptr();
    }

    static int bits(Type lane) {
        return lane.isPointer() ? Long.SIZE : lane.scalarBits();
    }

    /** Whether the same instruction, with vectors for its {@link #inputs}, does the same to each lane. */
    static boolean canWiden(Instruction at) {
        Opcode opcode = at.opcode();
        boolean plain = opcode.isBinary() || opcode.isCast() || opcode.isCompare();
        boolean known = switch (opcode) {
            case FREM -> false;
            case FNEG, FREEZE, SELECT -> true;
            case CALL -> isLaneWise(at.intrinsic()) && at.callSite().bundles().isEmpty();
            default -> plain;
        };
        for (int i = 0; known && i < inputs(at); i++) {
            known = isLane(at.operand(i).type());
        }
        return known && isLane(at.type());
    }

    private static boolean isLaneWise(Intrinsic intrinsic) {
        return switch (intrinsic) {
            case ABS, SMAX, SMIN, UMAX, UMIN, BSWAP, CTPOP, CTLZ, FSHL, FSHR -> true;
            case SADD_SAT, UADD_SAT, SSUB_SAT, USUB_SAT -> true;
            case FABS, COPYSIGN, SQRT, FMA, FMULADD, MINNUM, MAXNUM, FLOOR, CEIL, TRUNC, RINT, NEARBYINT, ROUNDEVEN ->
                true;
            default -> false;
        };
    }

    /** How many of the first operands become vectors. */
    static int inputs(Instruction at) {
        if (!at.is(Opcode.CALL)) {
            return at.operandCount();
        }
        return at.intrinsic() == Intrinsic.ABS || at.intrinsic() == Intrinsic.CTLZ ? 1 : at.argumentCount();
    }

    /** Writes the instruction for vectors. Its result has lanes of the given type. */
    static Value widen(Instruction at, Type lane, List<Value> inputs, int flags, IrBuilder builder) {
        Type type = inputs.get(0).type().withScalar(lane);
        if (at.is(Opcode.CALL)) {
            List<Value> arguments = new ArrayList<>(inputs);
            if (inputs.size() < at.argumentCount()) {
                arguments.add(at.operand(inputs.size()));
            }
            Value call = builder.intrinsic(at.intrinsic(), arguments.toArray(Value[]::new));
            return withFlags(call, flags & Flags.FAST);
        }
        Instruction wide = at.copyWithType(type);
        for (int i = 0; i < inputs.size(); i++) {
            wide.setOperand(i, inputs.get(i));
        }
        wide.setFlags(flags);
        wide.setMetadata(Attachments.NONE);
        return builder.insert(wide);
    }

    static Value withFlags(Value value, int flags) {
        if (value instanceof Instruction made) {
            made.setFlags(flags);
        }
        return value;
    }

    static Value splat(Value scalar, int length, IrBuilder builder) {
        Type type = builder.types().vector(scalar.type(), length);
        if (scalar instanceof Constant constant) {
            return Constants.splat(type, constant);
        }
        return shuffle(builder.insertElement(type.poison(), scalar, 0), null, length, lane -> 0, builder);
    }

    static Value gather(List<Value> scalars, IrBuilder builder) {
        if (isSplat(scalars)) {
            return splat(scalars.get(0), scalars.size(), builder);
        }
        Type lane = scalars.get(0).type();
        List<Constant> known = scalars.stream()
                .map(value -> value instanceof Constant constant ? constant : lane.poison())
                .toList();
        Value vector = Constants.aggregate(builder.types().vector(lane, scalars.size()), known);
        for (int i = 0; i < scalars.size(); i++) {
            vector = scalars.get(i) instanceof Constant ? vector : builder.insertElement(vector, scalars.get(i), i);
        }
        return vector;
    }

    static boolean isSplat(List<Value> scalars) {
        return Collections.frequency(scalars, scalars.get(0)) == scalars.size();
    }

    /** @param source which lane of the two inputs each lane of the result is; negative for any */
    static Value shuffle(Value first, @Nullable Value second, int length, IntUnaryOperator source, IrBuilder builder) {
        IntType index = builder.types().i32();
        List<Constant> mask = new ArrayList<>(length);
        for (int lane = 0; lane < length; lane++) {
            mask.add(source.applyAsInt(lane) < 0 ? index.poison() : index.constant(source.applyAsInt(lane)));
        }
        Value other = second == null ? first.type().poison() : second;
        return builder.emit(Instructions.shuffle(
                first, other, Constants.aggregate(builder.types().vector(index, length), mask)));
    }

    static int length(Value vector) {
        return (int) vector.type().elementCount();
    }

    /** The type tag that all of these accesses have, if any. */
    static Attachments commonTag(List<? extends Value> accesses) {
        Attachments common = ((Instruction) accesses.get(0)).metadata().only(Set.of("tbaa"));
        for (Value access : accesses) {
            common = common.intersect(((Instruction) access).metadata());
        }
        return common;
    }
}
