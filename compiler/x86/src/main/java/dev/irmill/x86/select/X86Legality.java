package dev.irmill.x86.select;

import dev.irmill.codegen.legalize.Legality;
import dev.irmill.codegen.legalize.StrictFloat;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.RmwOperation;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.VectorType;
import dev.irmill.x86.isa.Feature;
import dev.irmill.x86.isa.Memory;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.settings.ModuleSettings;
import dev.irmill.x86.settings.Subtarget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the legalizer what the selectors take. */
public final class X86Legality implements Legality {
    private static final int VECTOR_BITS = 128;

    private final ModuleSettings settings;
    private final Subtarget subtarget;
    private final boolean positional;

    /** For one function, whose attributes may allow more or less than the baseline processor has. */
    public X86Legality(Function function, ModuleSettings settings) {
        this.settings = settings;
        subtarget = settings.subtargetOf(function);
        positional = function.callingConvention() == CallingConventions.WIN64;
    }

    @Override
    public boolean selects(Instruction candidate) {
        if (VectorSelector.involvesVectors(candidate)) {
            return VectorSelector.selects(candidate);
        }
        return switch (candidate.opcode()) {
            case CALL ->
                selectsFloatIntrinsic(candidate)
                        || BitSelector.selects(candidate, subtarget.has(Feature.POPCNT))
                        || SystemSelector.selects(candidate);
            case ATOMIC_RMW -> selectsAtomic(candidate);
            case UITOFP -> candidate.operand(0).type().isInt(Integer.SIZE);
            case FPTOUI -> candidate.type().isInt(Integer.SIZE) && !StrictFloat.isStrict(candidate);
            case SELECT -> true;
            default -> false;
        };
    }

    static boolean selectsFloatIntrinsic(Instruction call) {
        boolean sse =
                Emitter.classOf(call.type()) == Registers.SCALAR && call.type().scalarBits() >= Float.SIZE;
        return switch (call.intrinsic()) {
            case FABS, SQRT -> sse || X87Selector.isExtended(call.type());
            case COPYSIGN -> sse;
            default -> false;
        };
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
        int bits = type.scalarBits();
        boolean lanes = type.scalar().isInt()
                ? bits >= Byte.SIZE && bits <= Long.SIZE
                : bits == Float.SIZE || bits == Double.SIZE;
        return lanes && subtarget.hasSse() && !type.isScalable() && (long) bits * type.length() == VECTOR_BITS;
    }

    @Override
    public boolean isPassedInMissingRegister(VectorType type) {
        // The lanes of a mask travel as bytes.
        int laneBits = type.scalar().isPointer() ? Long.SIZE : Math.max(Byte.SIZE, type.scalarBits());
        return subtarget.hasAvx() && (long) laneBits * type.length() > VECTOR_BITS;
    }

    @Override
    public boolean isExposed(Function function) {
        return settings.isExposed(function);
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
        int integers = 0;
        int extended = 0;
        for (Type type : values) {
            integers += Emitter.classOf(type) == Registers.GENERAL ? 1 : 0;
            extended += X87Selector.isExtended(type) ? 1 : 0;
        }
        return integers <= ArgumentPlaces.INTEGER_RESULTS
                && extended <= ArgumentPlaces.X87_RESULTS
                && values.size() - integers - extended <= ArgumentPlaces.SSE_RESULTS;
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
        String name = VectorSelector.signBitsIntrinsic(vector.type());
        return name == null ? null : builder.call(name, builder.types().i32(), vector);
    }
}
