package dev.irmill.x86.select;

import dev.irmill.codegen.legalize.Legality;
import dev.irmill.codegen.legalize.StrictFloat;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.RmwOperation;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.VectorType;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Subtarget;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.plan.Source;
import dev.irmill.x86.rules.RuleBook;
import dev.irmill.x86.rules.RuleMatcher;
import dev.irmill.x86.settings.ModuleSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the legalizer what the selectors take. */
public final class X86Legality implements Legality {
    private static final int SHORTEST_VECTOR_BITS = 32;
    private static final int SSE_BITS = 128;

    private final Subtarget subtarget;
    private final boolean positional;
    private final Function function;

    /** It folds only what is in no block, since that alone is sure to be folded when the time comes. */
    private final RuleMatcher rules;

    /** For one function, whose attributes may allow more or less than the baseline processor has. */
    public X86Legality(Function function, ModuleSettings settings) {
        this.function = function;
        subtarget = settings.subtargetOf(function);
        positional = function.callingConvention() == CallingConventions.WIN64;
        rules = new RuleMatcher(subtarget, X86Legality::unplaced);
    }

    private static @Nullable Instruction unplaced(Value value) {
        return value instanceof Instruction instruction && instruction.isErased() ? instruction : null;
    }

    @Override
    public boolean selects(Instruction candidate) {
        if (RuleBook.isTargetIntrinsic(candidate)) {
            return selectsTargetIntrinsic(candidate);
        }
        if (RuleBook.isForVectors(candidate)) {
            boolean renames = candidate.is(Opcode.PTRTOINT) || candidate.is(Opcode.INTTOPTR);
            return hasRegisters(candidate) && (renames || isComplete(rules.plan(candidate)));
        }
        return switch (candidate.opcode()) {
            case CALL ->
                SystemSelector.selects(candidate) || X87Selector.selects(candidate) || rules.plan(candidate) != null;
            case ATOMIC_RMW -> selectsAtomic(candidate);
            case UITOFP -> candidate.operand(0).type().isInt(Integer.SIZE) || rules.plan(candidate) != null;
            // A conversion to 64 bits raises no flag for what only 32 cannot hold.
            case FPTOUI ->
                candidate.type().isInt(Integer.SIZE) ? !StrictFloat.isStrict(candidate) : rules.plan(candidate) != null;
            case SELECT -> !candidate.type().isVector() || hasRegisters(candidate);
            default -> false;
        };
    }

    private boolean selectsTargetIntrinsic(Instruction call) {
        if (!RuleBook.knows(call)) {
            return false;
        }
        if (!hasRegisters(call) || rules.plan(call) == null) {
            String reason = "the function's features have no such instruction for these operands";
            throw CompileException.unsupported("the intrinsic " + call.callee(), function, reason);
        }
        return true;
    }

    /** Whether there is a plan, and a compare that it does not take in has one of its own. */
    private boolean isComplete(@Nullable Source plan) {
        Instruction operand = plan instanceof Source.Given given ? unplaced(given.value()) : null;
        if (operand != null && operand.opcode().isCompare()) {
            return selects(operand);
        }
        return plan != null && plan.inputs().stream().allMatch(this::isComplete);
    }

    /** Whether each vector that an instruction gives or takes is a register, a shuffle's mask and folded compares aside. */
    private boolean hasRegisters(Instruction candidate) {
        int count = candidate.is(Opcode.SHUFFLE_VECTOR) ? 2 : candidate.operandCount();
        for (int i = 0; i < count; i++) {
            if (unplaced(candidate.operand(i)) == null
                    && !isScalarOrRegister(candidate.operand(i).type())) {
                return false;
            }
        }
        return isScalarOrRegister(candidate.type());
    }

    private boolean isScalarOrRegister(Type type) {
        if (type instanceof VectorType vector) {
            return isRegister(vector);
        }
        int bits = type.scalarBits();
        return type.isFloat()
                ? bits == Float.SIZE || bits == Double.SIZE
                : bits <= Long.SIZE && Integer.bitCount(bits) <= 1;
    }

    private static boolean selectsAtomic(Instruction atomic) {
        RmwOperation operation = atomic.atomicity().operation();
        return Emitter.classOf(atomic.type()) == Registers.GENERAL
                && (operation == RmwOperation.XCHG
                        || operation == RmwOperation.ADD
                        || operation == RmwOperation.SUB
                        || (atomic.isUnused() && Accesses.lockedOp(operation) != null));
    }

    @Override
    public boolean isRegister(VectorType type) {
        Type lane = type.scalar();
        if (type.isScalable() || type.length() < 2 || Integer.bitCount(type.length()) != 1) {
            return false;
        }
        if (lane.isInt(1)) {
            return type.length() <= subtarget.maskLanes();
        }
        boolean lanes = lane instanceof PointerType pointer
                ? pointer.addressSpace() == 0
                : isScalarOrRegister(lane) && lane.scalarBits() >= Byte.SIZE;
        long bits = (long) Source.laneBits(type) * type.length();
        return lanes && bits >= SHORTEST_VECTOR_BITS && bits <= subtarget.vectorBits();
    }

    @Override
    public boolean isPassedWhole(VectorType type) {
        return isRegister(type) && Source.bytesOf(type) * Byte.SIZE >= SSE_BITS;
    }

    @Override
    public @Nullable Value convert(IrBuilder builder, Instruction conversion) {
        boolean possible = subtarget.has(Feature.F16C) && !StrictFloat.isStrict(conversion);
        Type single = conversion.is(Opcode.FPEXT)
                ? conversion.type()
                : conversion.operand(0).type();
        return (possible && isScalarOrRegister(single)) ? HalfFloats.convert(builder, conversion) : null;
    }

    @Override
    public boolean hasAtomicPairs() {
        return subtarget.has(Feature.CX16);
    }

    @Override
    public Value accessPair(IrBuilder builder, Instruction access) {
        boolean inOneLoad = access.is(Opcode.LOAD) && subtarget.hasAvx() && subtarget.implicitVectors();
        return inOneLoad ? AtomicPairs.load(builder, access) : AtomicPairs.compareAndExchange(builder, access);
    }

    @Override
    public boolean mayUseVectorsForBytes() {
        return subtarget.implicitVectors();
    }

    @Override
    public boolean isPlainPointer(PointerType type) {
        return type.addressSpace() != Memory.GS_SPACE && type.addressSpace() != Memory.FS_SPACE;
    }

    @Override
    public boolean hasExceptionFlags() {
        return true;
    }

    @Override
    public boolean canReturn(List<Type> values) {
        return ArgumentPlaces.resultRegisters(values) != null;
    }

    @Override
    public int integerArgumentRegisters(int convention) {
        return convention == CallingConventions.WIN64 ? Integer.MAX_VALUE : ArgumentPlaces.integerRegisters(convention);
    }

    @Override
    public @Nullable Value variableArgument(IrBuilder builder, Value list, Type type) {
        return positional
                ? VariableArguments.nextByPosition(builder, list, type)
                : VariableArguments.next(builder, list, type);
    }

    @Override
    public @Nullable Value signBits(IrBuilder builder, Value vector) {
        Type type = vector.type();
        String stem = type.scalarBits() == Byte.SIZE
                ? "pmovmskb"
                : type.scalarBits() == Integer.SIZE ? "movmsk.ps" : "movmsk.pd";
        boolean exists = type.scalarBits() != Short.SIZE
                && Source.shapeOf(type) != Shape.ZMM
                && (type.scalarBits() > Byte.SIZE || Source.shapeOf(type) == Shape.XMM || subtarget.has(Feature.AVX2));
        return exists
                ? builder.call(
                        "llvm.x86." + stem + "." + Intrinsic.mangle(type),
                        builder.types().i32(),
                        vector)
                : null;
    }
}
