package dev.irmill.codegen.legalize;

import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Block;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.ir.VectorType;
import dev.irmill.ir.cfg.CfgEdits;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the instructions that replace another, in a notation short enough to read formulas in. */
final class Emitter {
    // The splitters, as bits of a set.
    static final int AGGREGATES = 1;
    static final int VECTORS = 2;
    static final int INTEGERS = 4;

    private static final Attributes NEVER_UNWINDS =
            Attributes.EMPTY.withFunction(AttributeSet.EMPTY.with(Attr.NOUNWIND));

    final Function function;
    final Legality target;
    final Refusals refusals;
    final Types types;
    final DataLayout layout;
    final IrBuilder builder;

    private final Map<Type, Value> scratch = new HashMap<>(0);
    private boolean strict;

    Emitter(Function function, Legality target, Refusals refusals) {
        this.refusals = refusals;
        this.function = function;
        this.target = target;
        this.types = function.types();
        this.layout = function.module().layout();
        this.builder = new IrBuilder(function.module(), this::fold);
    }

    /** Goes on before an instruction. If that is a strict floating-point one, so are those that replace it. */
    void before(Instruction instruction) {
        builder.before(instruction);
        Opcode opcode = instruction.opcode();
        strict = StrictFloat.isStrict(instruction) && (opcode.isPure() || opcode == Opcode.CALL);
    }

    boolean isStrict() {
        return strict;
    }

    private @Nullable Value fold(Instruction instruction, DataLayout unused) {
        if (strict && touchesEnvironment(instruction)) {
            instruction.addFlags(StrictFloat.STRICT);
            return null;
        }
        return Identities.apply(instruction, layout);
    }

    private static boolean touchesEnvironment(Instruction instruction) {
        return switch (instruction.opcode()) {
            case FADD, FSUB, FMUL, FDIV, FREM, FCMP, FPEXT, FPTRUNC, FPTOSI, FPTOUI, SITOFP, UITOFP -> true;
            case CALL -> instruction.operand(0).type().scalar().isFloat();
            default -> false;
        };
    }

    CompileException refuse(String construct) {
        return CompileException.unsupported(construct, function);
    }

    // Types

    /** The splitter that must remove values of this type; 0 for a legal scalar. */
    int splitterOf(Type type) {
        return switch (type.kind()) {
            case INT -> isLegalWidth(type.scalarBits()) ? 0 : INTEGERS;
            case FLOAT -> isHeldAsInteger(type) ? INTEGERS : 0;
            case VECTOR -> VECTORS;
            case ARRAY, STRUCT -> AGGREGATES;
            case TARGET, X86_AMX -> throw refuse("the type " + type);
            default -> 0;
        };
    }

    boolean isLegal(Type type) {
        return type instanceof VectorType vector ? target.isRegister(vector) : splitterOf(type) == 0;
    }

    /** Whether the calling convention passes a value of this type as it is. */
    boolean isPassedWhole(Type type) {
        return type instanceof VectorType vector ? target.isPassedWhole(vector) : isLegal(type);
    }

    static boolean isLegalWidth(int width) {
        return width == 1 || (width >= Byte.SIZE && width <= Long.SIZE && Integer.bitCount(width) == 1);
    }

    /** Whether this is a 16-bit floating-point type that the target lacks. */
    boolean isHeldAsInteger(Type type) {
        return type.scalarBits() == Short.SIZE && isSoft(type);
    }

    /** Whether this is a scalar floating-point type in which the target cannot compute. */
    boolean isSoft(Type type) {
        return type instanceof FloatType floating && !target.isLegal(floating.format());
    }

    /** The integer, or vector of integers, of the same size. */
    Type bitsType(Type type) {
        return type.withScalar(types.integer((int) layout.sizeInBits(type.scalar())));
    }

    /** The widest register whose lanes divide this vector's evenly; null if there is none. */
    @Nullable
    VectorType registerFor(Type vector) {
        for (int lanes = (int) Math.min(Long.lowestOneBit(vector.elementCount()), Long.SIZE); lanes > 1; lanes /= 2) {
            VectorType candidate = types.vector(vector.scalar(), lanes);
            if (target.isRegister(candidate)) {
                return candidate;
            }
        }
        return null;
    }

    /** Whether this is a vector that can be held in registers, if only as a wide mask. */
    boolean hasRegistersFor(Type type) {
        return type.isVector() && registerFor(Registers.isMask(type) ? type.withScalar(types.i32()) : type) != null;
    }

    // Constants

    static Constant number(Type type, long value) {
        return Constants.integer(type, value);
    }

    static Constant number(Type type, BigInteger value) {
        return Constants.splat(type, ((IntType) type.scalar()).constant(value));
    }

    static Constant signBit(Type type) {
        return number(type, BigInteger.ONE.shiftLeft(type.scalarBits() - 1));
    }

    static Constant lowBits(Type type, int count) {
        return number(type, BigInteger.ONE.shiftLeft(count).subtract(BigInteger.ONE));
    }

    // Integer arithmetic

    Value add(Value left, Value right) {
        return builder.binary(Opcode.ADD, left, right);
    }

    Value add(Value left, long right) {
        return builder.binary(Opcode.ADD, left, right);
    }

    Value sub(Value left, Value right) {
        return builder.binary(Opcode.SUB, left, right);
    }

    Value mul(Value left, Value right) {
        return builder.binary(Opcode.MUL, left, right);
    }

    Value and(Value left, Value right) {
        return builder.binary(Opcode.AND, left, right);
    }

    Value and(Value left, long right) {
        return builder.binary(Opcode.AND, left, right);
    }

    Value or(Value left, Value right) {
        return builder.binary(Opcode.OR, left, right);
    }

    Value xor(Value left, Value right) {
        return builder.binary(Opcode.XOR, left, right);
    }

    Value not(Value operand) {
        return builder.not(operand);
    }

    Value negate(Value operand) {
        return builder.negate(operand);
    }

    Value shl(Value value, Value amount) {
        return builder.binary(Opcode.SHL, value, amount);
    }

    Value shl(Value value, long amount) {
        return builder.binary(Opcode.SHL, value, amount);
    }

    Value lshr(Value value, Value amount) {
        return builder.binary(Opcode.LSHR, value, amount);
    }

    Value lshr(Value value, long amount) {
        return builder.binary(Opcode.LSHR, value, amount);
    }

    Value ashr(Value value, long amount) {
        return builder.binary(Opcode.ASHR, value, amount);
    }

    /** All ones if the value is negative, else zero. */
    Value sign(Value value) {
        return ashr(value, value.type().scalarBits() - 1);
    }

    /** The value negated where the mask is all ones. */
    Value negateIf(Value value, Value mask) {
        return sub(xor(value, mask), mask);
    }

    Value compare(Predicate predicate, Value left, Value right) {
        return builder.compare(predicate, left, right);
    }

    Value compare(Predicate predicate, Value left, long right) {
        return builder.compare(predicate, left, right);
    }

    Value select(Value condition, Value ifTrue, Value ifFalse) {
        return builder.select(condition, ifTrue, ifFalse);
    }

    // Casts

    Value cast(Opcode opcode, Value value, Type type) {
        return builder.cast(opcode, value, type);
    }

    /** Truncates or zero-extends. */
    Value unsigned(Value value, Type type) {
        return builder.resize(value, type, false);
    }

    /** Truncates or sign-extends. */
    Value signed(Value value, Type type) {
        return builder.resize(value, type, true);
    }

    Value resize(Value value, int width, boolean signed) {
        return builder.resize(value, value.type().withScalar(types.integer(width)), signed);
    }

    Value reinterpret(Value value, Type type) {
        return builder.reinterpret(value, type);
    }

    Value bits(Value value) {
        return reinterpret(value, bitsType(value.type()));
    }

    // Calls and aggregates

    Value intrinsic(Intrinsic intrinsic, Value... arguments) {
        return builder.intrinsic(intrinsic, arguments);
    }

    /** A call of an intrinsic in no block yet. Its name need only tell it from those with other types. */
    Instruction intrinsicCall(Intrinsic intrinsic, Type result, Value... arguments) {
        Type first = arguments[0].type();
        List<Type> overloads =
                result == first || result.isAggregate() || result.isVoid() ? List.of(first) : List.of(result, first);
        FunctionType type = signature(result, arguments);
        String name = intrinsic.nameFor(overloads);
        Symbol callee = function.module().declare(name, type);
        while (callee.global().valueType() != type) {
            name += "." + Intrinsic.mangle(arguments[arguments.length - 1].type());
            callee = function.module().declare(name, type);
        }
        return Instructions.call(CallSite.of(type), callee, List.of(arguments));
    }

    /** Calls a function of the runtime library, for want of which {@code purpose} is refused. */
    Instruction library(String purpose, String name, Type result, Value... arguments) {
        if (!target.hasRuntimeLibrary()) {
            throw refuse(purpose);
        }
        for (Value argument : arguments) {
            if (!isReachableByLibrary(argument)) {
                throw refuse(purpose + " through " + argument.type());
            }
        }
        FunctionType type = signature(result, arguments);
        CallSite site = CallSite.of(type).withAttributes(NEVER_UNWINDS);
        return builder.insert(Instructions.call(site, function.module().declare(name, type), List.of(arguments)));
    }

    boolean isReachableByLibrary(Value argument) {
        return !(argument.type() instanceof PointerType pointer) || target.isPlainPointer(pointer);
    }

    private FunctionType signature(Type result, Value... arguments) {
        List<Type> parameters = new ArrayList<>(arguments.length);
        for (Value argument : arguments) {
            parameters.add(argument.type());
        }
        return types.function(result, parameters, false);
    }

    Value pair(Type type, Value first, Value second) {
        return builder.insertValue(builder.insertValue(type.poison(), first, 0), second, 1);
    }

    // Memory and control flow

    /** A new stack slot. */
    Value slot(Type type) {
        Instruction alloca = Instructions.alloca(
                type, types.i32().constant(1), layout.preferredAlignment(type), layout.allocaAddressSpace());
        return function.entry().prepend(alloca);
    }

    /** A stack slot that all rewrites share: for a value that is read back at once. */
    Value scratch(Type type) {
        return scratch.computeIfAbsent(type, this::slot);
    }

    Value load(Type type, Value slot) {
        return builder.load(type, slot, layout.abiAlignment(type));
    }

    void store(Value value, Value slot) {
        builder.store(value, slot, layout.abiAlignment(value.type()));
    }

    /** Loads a part of what another access covers, with that one's alignment and volatility. */
    Value loadPart(Instruction whole, Type type, long offset) {
        Value address = builder.offset(whole.pointer(), offset, 0);
        return asPartOf(whole, builder.load(type, address, DataLayout.alignmentAt(whole.alignment(), offset)));
    }

    void storePart(Instruction whole, Value value, long offset) {
        Value address = builder.offset(whole.pointer(), offset, 0);
        asPartOf(whole, builder.store(value, address, DataLayout.alignmentAt(whole.alignment(), offset)));
    }

    private static Instruction asPartOf(Instruction whole, Instruction part) {
        part.setFlags(whole.flags());
        part.setAtomicity(whole.atomicity());
        part.setMetadata(whole.metadata().without("range").without("tbaa"));
        return part;
    }

    /** Where the result of a call can be worked on: after it, or on an invoke's normal edge, which gets a block. */
    static Instruction after(Instruction call) {
        if (!call.isTerminator()) {
            return Objects.requireNonNull(call.next());
        }
        Block normal = call.successor(0);
        if (normal.singlePredecessor() == null || normal.hasPhis()) {
            normal = CfgEdits.splitEdge(call.block(), 0);
        }
        return normal.firstNonPhi();
    }
}
