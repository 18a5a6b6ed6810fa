package dev.irmill.opt.peephole.fp;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatValue;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.pass.Reporter;
import org.jspecify.annotations.Nullable;

/**
 * The hand-written floating-point rewrites of one function. None changes an instruction: each gives a replacement, and
 * the instruction can then be erased.
 */
public final class FloatRewrites {
    private final FloatFacts facts;
    private final ConstrainedCalls constrained;

    public FloatRewrites(ValueFacts integers) {
        this.facts = new FloatFacts(integers, true);
        this.constrained = new ConstrainedCalls(facts, new FloatFacts(integers, false));
    }

    /** A cheap test that nearly all integer code fails. */
    public static boolean applies(Instruction instruction) {
        if (instruction.operandCount() == 0 || instruction.isTerminator()) {
            return false;
        }
        Value first = instruction.operand(0);
        return switch (instruction.opcode()) {
            case AND, OR, XOR -> isTest(first);
            case SELECT -> isTest(first) || FloatValue.supports(instruction.type());
            case ICMP ->
                first.is(Opcode.BITCAST)
                        || (first.is(Opcode.AND)
                                && ((Instruction) first).operand(0).is(Opcode.BITCAST));
            case PHI, LOAD, STORE -> false;
            default -> {
                Type result = instruction.type();
                boolean supported = FloatValue.supports(first.type()) || FloatValue.supports(result);
                yield supported && isSupportedOrOther(first.type()) && isSupportedOrOther(result);
            }
        };
    }

    private static boolean isSupportedOrOther(Type type) {
        return !type.scalar().isFloat() || FloatValue.supports(type);
    }

    private static boolean isTest(Value value) {
        return value instanceof Instruction test
                && (test.opcode() == Opcode.FCMP
                        || (test.opcode() == Opcode.CALL && test.intrinsic() == Intrinsic.IS_FPCLASS));
    }

    public ConstrainedCalls constrainedCalls() {
        return constrained;
    }

    /**
     * A constant or an existing value for an instruction, which need not stand in a block. A strict constrained call
     * gets none here, since each pass has its own way with those: see {@link ConstrainedCalls}.
     */
    public @Nullable Value simplify(Instruction instruction, Reporter reporter) {
        if (instruction.intrinsic() == Intrinsic.EXPERIMENTAL_CONSTRAINED) {
            boolean waits = Effects.isStrict(instruction) || instruction.isErased();
            return waits ? null : constrained.replacement(instruction, reporter);
        }
        if (instruction.intrinsic() == Intrinsic.IS_FPCLASS) {
            return Compares.simplifyClassTest(instruction, facts, reporter);
        }
        if (instruction.opcode() == Opcode.SELECT) {
            return Selects.simplify(instruction, facts, reporter);
        }
        FloatOperation operation = FloatOperation.of(instruction);
        if (operation == null) {
            return null;
        }
        return operation == FloatOperation.FCMP
                ? Compares.simplify(instruction, facts, reporter)
                : Identities.simplify(instruction, operation, false, facts, reporter);
    }

    /** A replacement made with the builder, which stands before the instruction. */
    public @Nullable Value combine(Instruction instruction, IrBuilder builder, Reporter reporter) {
        if (instruction.intrinsic() == Intrinsic.EXPERIMENTAL_CONSTRAINED) {
            return constrained.replacement(instruction, reporter);
        }
        if (facts.function().has(Attr.STRICTFP)) {
            return null;
        }
        return switch (instruction.opcode()) {
            case AND, OR, XOR -> Logic.combine(instruction, facts, builder, reporter);
            case SELECT ->
                Forms.isBoolean(instruction)
                        ? Logic.combine(instruction, facts, builder, reporter)
                        : Selects.combine(instruction, facts, builder, reporter);
            case ICMP -> Encodings.combineCompare(instruction, facts, builder, reporter);
            case BITCAST -> Encodings.combineCast(instruction, facts, builder, reporter);
            default ->
                instruction.intrinsic() == Intrinsic.IS_FPCLASS
                        ? Compares.combineClassTest(instruction, facts, builder, reporter)
                        : combineOperation(instruction, builder, reporter);
        };
    }

    private @Nullable Value combineOperation(Instruction instruction, IrBuilder builder, Reporter reporter) {
        FloatOperation operation = FloatOperation.of(instruction);
        if (operation == null) {
            return null;
        }
        Value result = switch (operation) {
            case FCMP -> Compares.combine(instruction, facts, builder, reporter);
            case FPEXT, FPTRUNC, FPTOSI, FPTOUI -> Conversions.combine(instruction, facts, builder, reporter);
            case FADD, FSUB -> Sums.combine(instruction, facts, builder, reporter);
            case FMUL, FDIV, FNEG -> Products.combine(instruction, facts, builder, reporter);
            default -> MathCalls.combine(instruction, operation, facts, builder, reporter);
        };
        return result != null ? result : Selects.combineOperands(instruction, operation, facts, builder, reporter);
    }
}
