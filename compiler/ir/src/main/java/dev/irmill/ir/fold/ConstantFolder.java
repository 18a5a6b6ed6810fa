package dev.irmill.ir.fold;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Undef;
import dev.irmill.ir.fp.FloatOperation;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entry point: folds any instruction whose operands are constants. */
public final class ConstantFolder {
    /** How far into the expressions among its operands a fold looks. */
    private static final int WRITTEN_DEPTH = 3;

    private ConstantFolder() {}

    /**
     * The constant that can replace an instruction, or null. A call or load that folds has no other effect, so it can
     * be erased too.
     *
     * <p>Where an integer operation breaks the promise of a flag such as {@code nsw}, any value is right. This gives
     * the wrapped one, which the machine would have computed and which programs rely on.
     */
    public static @Nullable Constant fold(Instruction instruction, DataLayout layout) {
        return foldWithFlags(instruction, 0, layout);
    }

    /** As {@link #fold}, but a broken promise gives poison: for when the instruction is to replace the constant. */
    public static @Nullable Constant foldExactly(Instruction instruction, DataLayout layout) {
        return foldWithFlags(instruction, instruction.flags(), layout);
    }

    private static @Nullable Constant foldWithFlags(Instruction instruction, int flags, DataLayout layout) {
        int count = instruction.operandCount();
        for (int i = 0; i < count; i++) {
            if (!(instruction.operand(i) instanceof Constant)) {
                return null;
            }
        }
        Constant[] operands = new Constant[count];
        for (int i = 0; i < count; i++) {
            operands[i] = (Constant) instruction.operand(i);
        }
        return evaluate(instruction, flags, finish(operands, WRITTEN_DEPTH, layout), layout);
    }

    /** Folds an instruction as if it had these operands. Those of a call need not include the callee. */
    public static @Nullable Constant fold(Instruction instruction, Constant[] operands, DataLayout layout) {
        return evaluate(instruction, 0, finish(operands, WRITTEN_DEPTH, layout), layout);
    }

    /** A constant with whatever a reader kept as written evaluated, as far as that gives no expression. */
    static Constant finish(Constant constant, DataLayout layout) {
        return constant instanceof ConstantExpr
                ? finish(new Constant[] {constant}, WRITTEN_DEPTH, layout)[0]
                : constant;
    }

    /** Evaluates the expressions that a reader kept as written, such as {@code bitcast (i32 1 to float)}. */
    private static Constant[] finish(Constant[] operands, int depth, DataLayout layout) {
        Constant[] finished = operands;
        for (int i = 0; i < operands.length && depth > 0; i++) {
            if (operands[i] instanceof ConstantExpr written
                    && written.opcode().isPure()
                    && written.opcode() != Opcode.GEP) {
                Constant[] inner = finish(written.operands().toArray(new Constant[0]), depth - 1, layout);
                Constant value = evaluate(written.toInstruction(), 0, inner, layout);
                if (value != null && !(value instanceof ConstantExpr)) {
                    finished = finished == operands ? operands.clone() : finished;
                    finished[i] = value;
                }
            }
        }
        return finished;
    }

    private static @Nullable Constant evaluate(
            Instruction instruction, int flags, Constant[] operands, DataLayout layout) {
        Opcode opcode = instruction.opcode();
        Type type = instruction.type();
        if (opcode.isIntBinary()) {
            return binary(opcode, operands[0], operands[1], flags, layout);
        }
        return switch (opcode) {
            case TRUNC, ZEXT, SEXT, PTRTOINT, PTRTOADDR, INTTOPTR, BITCAST, ADDRSPACECAST ->
                cast(opcode, operands[0], type, flags, layout);
            case ICMP -> compare(instruction.predicate(), operands[0], operands[1], flags, layout);
            case SELECT -> select(operands[0], operands[1], operands[2]);
            case FREEZE -> AggregateFolds.freeze(operands[0]);
            case GEP -> AddressFolds.gep(instruction.sourceType(), instruction.flags(), List.of(operands), layout);
            case EXTRACT_ELEMENT -> AggregateFolds.extractElement(operands[0], operands[1]);
            case INSERT_ELEMENT -> AggregateFolds.insertElement(operands[0], operands[1], operands[2]);
            case SHUFFLE_VECTOR -> AggregateFolds.shuffle(type, operands[0], operands[1], operands[2]);
            case EXTRACT_VALUE -> AggregateFolds.extractValue(operands[0], instruction.indices());
            case INSERT_VALUE -> AggregateFolds.insertValue(operands[0], operands[1], instruction.indices());
            case LOAD -> instruction.isSimpleAccess() ? ConstantMemory.loadThrough(operands[0], type, layout) : null;
            case CALL -> call(instruction, operands, layout);
            default -> {
                FloatOperation operation = FloatOperation.of(instruction);
                yield operation == null ? null : FloatEvaluation.fold(instruction, operation, operands);
            }
        };
    }

    /** An integer operation, on scalars or vectors. A broken promise in the flags gives poison. */
    public static @Nullable Constant binary(
            Opcode opcode, Constant left, Constant right, int flags, DataLayout layout) {
        if (left instanceof ConstantInt first && right instanceof ConstantInt second) {
            return IntegerFolds.binary(opcode, first, second, flags);
        }
        if (left.type().isVector()) {
            Constant[] operands = {left, right};
            return Lanes.map(left.type(), operands, lane -> binary(opcode, lane[0], lane[1], flags, layout));
        }
        if (left.isUndefOrPoison() || right.isUndefOrPoison()) {
            return IntegerFolds.binaryOfUndef(opcode, left, right);
        }
        return AddressFolds.binary(opcode, left, right, layout);
    }

    /** A compare of integers or pointers, or vectors of them. */
    public static @Nullable Constant compare(
            Predicate predicate, Constant left, Constant right, int flags, DataLayout layout) {
        Types types = left.type().types();
        if (left instanceof ConstantInt first && right instanceof ConstantInt second) {
            boolean broken = (flags & Flags.SAMESIGN) != 0 && first.isNegative() != second.isNegative();
            return broken ? types.i1().poison() : types.bool(IntegerFolds.holds(predicate, first, second));
        }
        if (left.type().isVector()) {
            Type type = left.type().withScalar(types.i1());
            Constant[] operands = {left, right};
            return Lanes.map(type, operands, lane -> compare(predicate, lane[0], lane[1], flags, layout));
        }
        if (left instanceof Poison || right instanceof Poison) {
            return types.i1().poison();
        }
        if (left instanceof Undef || right instanceof Undef) {
            boolean trueWhenEqual = (predicate.outcomes() & Predicate.EQUAL) != 0;
            return predicate.isEquality() || left == right ? types.i1().undef() : types.bool(trueWhenEqual);
        }
        return AddressFolds.compare(predicate, left, right, layout);
    }

    /** A cast that does no floating-point arithmetic. */
    public static @Nullable Constant cast(Opcode opcode, Constant value, Type type, int flags, DataLayout layout) {
        if (value.type() == type) {
            return value;
        }
        if (value instanceof Poison) {
            return type.poison();
        }
        if (value instanceof Undef) {
            return opcode == Opcode.ZEXT || opcode == Opcode.SEXT || widensAddress(opcode, value, type, layout)
                    ? type.zero()
                    : type.undef();
        }
        if (opcode == Opcode.BITCAST) {
            return ConstantBits.bitcast(value, type, layout);
        }
        if (type.isVector()) {
            Constant[] operands = {value};
            return Lanes.map(type, operands, lane -> cast(opcode, lane[0], type.scalar(), flags, layout));
        }
        if (value instanceof ConstantInt number && type instanceof IntType integer) {
            return IntegerFolds.resize(opcode, number, integer, flags);
        }
        return AddressFolds.cast(opcode, value, type, layout);
    }

    private static boolean widensAddress(Opcode opcode, Constant value, Type type, DataLayout layout) {
        boolean ofAddress = opcode == Opcode.PTRTOINT || opcode == Opcode.INTTOPTR;
        return ofAddress && layout.sizeInBits(type) > layout.sizeInBits(value.type());
    }

    private static @Nullable Constant select(Constant condition, Constant ifTrue, Constant ifFalse) {
        if (condition instanceof Poison) {
            return ifTrue.type().poison();
        }
        if (condition instanceof Undef) {
            return ifTrue.isUndefOrPoison() ? ifTrue : ifFalse;
        }
        if (condition.splatValue() instanceof ConstantInt known) {
            return known.isZero() ? ifFalse : ifTrue;
        }
        if (ifTrue == ifFalse || ifFalse instanceof Poison) {
            return ifTrue;
        }
        if (ifTrue instanceof Poison) {
            return ifFalse;
        }
        if (condition.type().isVector()) {
            Constant[] operands = {condition, ifTrue, ifFalse};
            return Lanes.map(ifTrue.type(), operands, lane -> select(lane[0], lane[1], lane[2]));
        }
        return null;
    }

    private static @Nullable Constant call(Instruction call, Constant[] operands, DataLayout layout) {
        if (call.calledFunction() == null
                || call.has(Flags.MUST_TAIL)
                || call.type().isVoid()
                || !call.callSite().bundles().isEmpty()) {
            return null;
        }
        Constant[] arguments = Arrays.copyOf(operands, call.argumentCount());
        Intrinsic intrinsic = call.intrinsic();
        if (IntegerIntrinsics.handles(intrinsic)) {
            return IntegerIntrinsics.fold(intrinsic, call.type(), arguments);
        }
        FloatOperation operation = FloatOperation.of(call);
        if (operation != null) {
            return FloatEvaluation.fold(call, operation, arguments);
        }
        return switch (intrinsic) {
            case NONE -> null;
            case EXPECT, EXPECT_WITH_PROBABILITY -> arguments[0];
            case IS_CONSTANT ->
                AggregateFolds.isManifest(arguments[0]) ? call.type().types().bool(true) : null;
            default -> {
                Constant folded = VectorIntrinsics.fold(call, arguments, layout);
                yield folded != null ? folded : FloatIntrinsics.fold(call, arguments);
            }
        };
    }
}
