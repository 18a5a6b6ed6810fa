package dev.irmill.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Inserts instructions at a position, passing each by a {@link Folder} first. */
public final class IrBuilder {
    private final IrModule module;
    private final Folder folder;
    private @Nullable Block block;
    private @Nullable Instruction before;
    private @Nullable MetadataNode location;

    /** Constant folding is built on this package, so it is found as a service, on first use, rather than imported. */
    private static final class Evaluating {
        static final Folder FOLDER = ServiceLoader.load(Folder.class, IrBuilder.class.getClassLoader())
                .findFirst()
                .orElseThrow();
    }

    public IrBuilder(IrModule module, Folder folder) {
        this.module = module;
        this.folder = folder;
    }

    /**
     * A builder that evaluates what it can. An operation on constants gives a constant and inserts nothing; for a GEP,
     * of vectors too, that is a constant expression.
     */
    public static IrBuilder folding(IrModule module) {
        return new IrBuilder(module, Evaluating.FOLDER);
    }

    /** A builder that inserts exactly the instructions that it is asked for, also when their operands are constants. */
    public static IrBuilder exact(IrModule module) {
        return new IrBuilder(module, Folder.NONE);
    }

    public IrModule module() {
        return module;
    }

    public Types types() {
        return module.types();
    }

    /** Goes on at the end of a block. */
    public IrBuilder atEnd(Block destination) {
        block = destination;
        before = null;
        return this;
    }

    /** Goes on before an instruction, and gives new instructions its source location. */
    public IrBuilder before(Instruction instruction) {
        block = null;
        before = instruction;
        location = instruction.location();
        return this;
    }

    /** Inserts an instruction without folding it. */
    public Instruction insert(Instruction instruction) {
        if (instruction.location() == null) {
            instruction.setLocation(location);
        }
        if (before != null) {
            return instruction.insertBefore(before);
        }
        return Objects.requireNonNull(block, "the builder has no position").append(instruction);
    }

    /** Folds an instruction or else inserts it. */
    public Value emit(Instruction instruction) {
        Value folded = folder.fold(instruction, module.layout());
        return folded != null ? folded : insert(instruction);
    }

    public Value binary(Opcode opcode, Value left, Value right) {
        return binary(opcode, left, right, 0);
    }

    public Value binary(Opcode opcode, Value left, Value right, int flags) {
        return emit(Instructions.binary(opcode, left, right, flags));
    }

    /** An integer operation with a constant of the left operand's type. */
    public Value binary(Opcode opcode, Value left, long right) {
        return binary(opcode, left, Constants.integer(left.type(), right));
    }

    public Value not(Value operand) {
        return binary(Opcode.XOR, operand, -1);
    }

    public Value negate(Value operand) {
        return binary(Opcode.SUB, operand.type().zero(), operand);
    }

    /** An {@code fneg} or a {@code freeze}. */
    public Value unary(Opcode opcode, Value operand) {
        return emit(Instructions.unary(opcode, operand));
    }

    /** A cast, or the operand itself if it has that type. */
    public Value cast(Opcode opcode, Value operand, Type type) {
        return operand.type() == type ? operand : emit(Instructions.cast(opcode, operand, type));
    }

    /** An integer truncated or extended to another width. */
    public Value resize(Value operand, Type type, boolean signed) {
        Opcode extension = signed ? Opcode.SEXT : Opcode.ZEXT;
        return cast(type.scalarBits() < operand.type().scalarBits() ? Opcode.TRUNC : extension, operand, type);
    }

    /** The same bits as another type of the same size that is no aggregate, through integers where pointers are. */
    public Value reinterpret(Value operand, Type type) {
        if (operand.type() == type) {
            return operand;
        }
        DataLayout layout = module.layout();
        Value bits = operand;
        if (operand.type().scalar().isPointer()) {
            bits = cast(Opcode.PTRTOINT, operand, layout.intPtrType(operand.type()));
        }
        if (type.scalar().isPointer()) {
            return cast(Opcode.INTTOPTR, cast(Opcode.BITCAST, bits, layout.intPtrType(type)), type);
        }
        return cast(Opcode.BITCAST, bits, type);
    }

    public Value compare(Predicate predicate, Value left, Value right) {
        return emit(Instructions.compare(predicate, left, right));
    }

    /** An integer compare with a constant of the left operand's type. */
    public Value compare(Predicate predicate, Value left, long right) {
        return compare(predicate, left, Constants.integer(left.type(), right));
    }

    public Value select(Value condition, Value ifTrue, Value ifFalse) {
        return emit(Instructions.select(condition, ifTrue, ifFalse));
    }

    /** The operands are the base and then the indices. */
    public Value gep(Type sourceType, int flags, Value... operands) {
        return emit(Instructions.gep(sourceType, flags, operands.clone()));
    }

    /** The address so many bytes past a pointer. */
    public Value offset(Value pointer, long bytes, int flags) {
        if (bytes == 0) {
            return pointer;
        }
        return gep(
                types().i8(),
                flags,
                pointer,
                module.layout().indexType(pointer.type()).constant(bytes));
    }

    public Value extractElement(Value vector, int lane) {
        return emit(Instructions.extractElement(vector, types().i64().constant(lane)));
    }

    public Value insertElement(Value vector, Value element, int lane) {
        return emit(Instructions.insertElement(vector, element, types().i64().constant(lane)));
    }

    public Value extractValue(Value aggregate, int index) {
        return emit(Instructions.extractValue(aggregate, List.of(index)));
    }

    public Value insertValue(Value aggregate, Value element, int index) {
        return emit(Instructions.insertValue(aggregate, element, List.of(index)));
    }

    public Instruction phi(Type type) {
        return insert(Instructions.phi(type));
    }

    public Instruction alloca(Type held, long alignment) {
        int space = module.layout().allocaAddressSpace();
        return insert(Instructions.alloca(held, types().i32().constant(1), alignment, space));
    }

    public Instruction load(Type type, Value pointer, long alignment) {
        return insert(Instructions.load(type, pointer, alignment));
    }

    public Instruction store(Value value, Value pointer, long alignment) {
        return insert(Instructions.store(value, pointer, alignment));
    }

    /** Calls a function with its own calling convention. */
    public Instruction call(Function callee, Value... arguments) {
        CallSite site = new CallSite(callee.type(), callee.callingConvention(), Attributes.EMPTY, List.of());
        return insert(Instructions.call(site, callee.symbol(), List.of(arguments)));
    }

    /** Calls a C function by name, declaring it from the arguments' types if the module has no such symbol. */
    public Instruction call(String name, Type result, Value... arguments) {
        return insert(callByName(name, result, arguments));
    }

    /** Calls an intrinsic whose name carries these types, declaring it if need be. */
    public Value intrinsic(Intrinsic intrinsic, List<Type> overloads, Type result, Value... arguments) {
        return emit(callByName(intrinsic.nameFor(overloads), result, arguments));
    }

    /** Calls an intrinsic, such as {@code umax}, that is overloaded on its first argument's type and returns that. */
    public Value intrinsic(Intrinsic intrinsic, Value... arguments) {
        Type type = arguments[0].type();
        return intrinsic(intrinsic, List.of(type), type, arguments);
    }

    /** Calls {@code llvm.memcpy}. */
    public void copyBytes(Value destination, Value source, long bytes) {
        Value size = types().i64().constant(bytes);
        List<Type> overloads = List.of(destination.type(), source.type(), size.type());
        intrinsic(Intrinsic.MEMCPY, overloads, types().voidType(), destination, source, size, types().bool(false));
    }

    private Instruction callByName(String name, Type result, Value... arguments) {
        List<Type> parameters = new ArrayList<>(arguments.length);
        for (Value argument : arguments) {
            parameters.add(argument.type());
        }
        FunctionType type = types().function(result, parameters, false);
        return Instructions.call(CallSite.of(type), module.declare(name, type), List.of(arguments));
    }

    public Instruction ret(Value value) {
        return insert(Instructions.ret(value));
    }

    public Instruction retVoid() {
        return insert(Instructions.retVoid(types()));
    }

    public Instruction br(Block target) {
        return insert(Instructions.br(types(), target));
    }

    public Instruction condBr(Value condition, Block ifTrue, Block ifFalse) {
        return insert(Instructions.condBr(condition, ifTrue, ifFalse));
    }

    public Instruction unreachable() {
        return insert(Instructions.unreachable(types()));
    }
}
