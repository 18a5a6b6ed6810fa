package dev.irmill.prove.semantics;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.fp.ConstrainedCall;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.Rounding;
import dev.irmill.prove.smt.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The instructions and intrinsics on numbers that work on each lane by itself. They are all that a rule can name. */
public final class LaneOperations {
    private final Floats floats;

    public LaneOperations(Choices choices) {
        this.floats = new Floats(choices);
    }

    public Lane evaluate(Instruction instruction, FlagSet flags, List<Lane> operands) {
        Opcode opcode = instruction.opcode();
        Lane first = operands.get(0);
        int width = instruction.type().scalarBits();
        FloatOperation floating = floatOperationOf(instruction);
        if (floating != null) {
            return floats.evaluate(instruction, floating, flags, operands);
        }
        if (opcode.isIntBinary()) {
            return Integers.binary(opcode, flags, first, operands.get(1));
        }
        return switch (opcode) {
            case ICMP -> Integers.compare(instruction.predicate(), flags, first, operands.get(1));
            case TRUNC, ZEXT, SEXT -> Integers.resize(opcode, flags, first, width);
            case SELECT -> {
                Lane chosen = Lane.pick(first.bits().eq(1), operands.get(1), operands.get(2));
                yield underFlags(flags, chosen.poisonedIf(first.poison()), instruction.type());
            }
            case CALL, INVOKE -> intrinsic(instruction, operands);
            default -> throw new Unsupported(opcode.keyword());
        };
    }

    /** A constrained call counts too, if it rounds to nearest and need not raise its exceptions. */
    public static @Nullable FloatOperation floatOperationOf(Instruction instruction) {
        boolean isConstrained =
                instruction.is(Opcode.CALL) && instruction.intrinsic() == Intrinsic.EXPERIMENTAL_CONSTRAINED;
        ConstrainedCall call = isConstrained ? ConstrainedCall.of(instruction) : null;
        if (call == null) {
            return FloatOperation.of(instruction);
        }
        boolean isOrdinary = !call.strict() && call.rounding() == Rounding.NEAREST_EVEN;
        return isOrdinary && !instruction.type().scalar().isInt(1) ? call.operation() : null;
    }

    private static Lane intrinsic(Instruction call, List<Lane> operands) {
        if (call.intrinsic() == Intrinsic.IS_FPCLASS) {
            Lane value = operands.get(0);
            int classes = operands.get(1).bits().number().intValue();
            return value.withBits(FloatBits.of(call.operand(0).type())
                    .isIn(value.bits(), classes)
                    .toBits(1));
        }
        return IntegerIntrinsics.evaluate(call.intrinsic(), call.type().scalarBits(), operands);
    }

    /** The second field of a {@code with.overflow} intrinsic. */
    public static Lane overflow(Intrinsic intrinsic, Lane left, Lane right) {
        Expr overflows = IntegerIntrinsics.overflows(intrinsic, left.bits(), right.bits());
        return new Lane(overflows.toBits(1), left.poison().or(right.poison()));
    }

    /** One step of a reduction over integers. */
    public static Lane combine(Intrinsic extremum, Lane left, Lane right) {
        return IntegerIntrinsics.evaluate(extremum, left.width(), List.of(left, right));
    }

    /** Applies fast-math flags to the result of a select, phi or call. */
    public Lane underFlags(FlagSet flags, Lane result, Type type) {
        return type.scalar().isFloat() ? floats.underFlags(flags, result, type) : result;
    }

    /** When the instruction has undefined behavior on this lane. */
    public static Expr traps(Instruction instruction, List<Lane> operands) {
        return instruction.opcode().isDivision()
                ? Integers.traps(instruction.opcode(), operands.get(0), operands.get(1))
                : operands.get(0).bits().pool().truth(false);
    }
}
