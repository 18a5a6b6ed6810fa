package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.abi.Callees;
import dev.irmill.amdgpu.abi.Convention;
import dev.irmill.amdgpu.abi.FrameMarks;
import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;

/** Both sides of a call, by {@link Convention}: calls, parameters, results and the addresses within a frame. */
final class FunctionCalls {
    private final Emitter emit;
    private final Integers ints;
    private final KnownBits known;
    private final Conditions conditions;
    private final Values values;
    private final Inputs inputs;
    private final KernelInterface kernel;
    private final List<Long> parameters = new ArrayList<>();

    /** A VGPR for each word of the result, which each return writes for its lanes. */
    private final List<Long> results = new ArrayList<>();

    private final Map<Instruction, List<Words>> returned = new HashMap<>();
    private long returnAddress = Operands.NONE;
    private long callersLanes = Operands.NONE;

    /** Emits the start of a function. */
    FunctionCalls(Units units, Values values, Inputs inputs, KernelInterface kernel) {
        this.emit = units.emit();
        this.ints = units.ints();
        this.known = units.known();
        this.conditions = units.conditions();
        this.values = values;
        this.inputs = inputs;
        this.kernel = kernel;
        if (kernel.isKernel()) {
            return;
        }
        long link = arriving(Convention.RETURN_ADDRESS, 2);
        int words = kernel.kernel().arguments().stream()
                .mapToInt(argument -> wordsOf(argument.type()))
                .sum();
        for (int i = 0; i < Math.min(words, Convention.ARGUMENT_REGISTERS); i++) {
            parameters.add(arriving(Operands.FIRST_VGPR + i, 1));
        }
        parameters.replaceAll(register -> emit.tuple(true, register));
        returnAddress = emit.gather(false, Words.split(link));
        callersLanes = emit.wave().newMask();
        emit.copyMask(callersLanes, emit.wave().exec());
    }

    private long arriving(int physical, int width) {
        long register = emit.wave().newPinned(physical, width);
        emit.append(Op.DEFINE, Operands.written(register));
        return register;
    }

    private int wordsOf(Type type) {
        return FrameMarks.wordsOf(type, kernel.kernel());
    }

    static boolean handles(Instruction call) {
        Function callee = call.calledFunction();
        return Callees.isCall(call) || (callee != null && FrameMarks.isMark(callee.name()));
    }

    Words select(Instruction call) {
        if (Callees.isCall(call)) {
            return call(call);
        }
        String name = Objects.requireNonNull(call.calledFunction()).name();
        if (name.startsWith(FrameMarks.PARAMETER)) {
            return parameter(values.constantOf(call, call.operand(0)), call.type());
        }
        if (name.equals(FrameMarks.STACK_END)) {
            return Words.of(emit.tuple(false, Convention.STACK_POINTER));
        }
        if (name.equals(FrameMarks.STACK_RAISE)) {
            emit.append(
                    Op.S_MAX_U32,
                    Operands.written(Convention.STACK_POINTER),
                    Convention.STACK_POINTER,
                    emit.scalar(values.word(call.operand(0))));
        } else {
            setResult(values.constantOf(call, call.operand(0)), inLanes(call.operand(1)));
        }
        return Words.of(Operands.ZERO);
    }

    long addressOf(Instruction alloca) {
        if (kernel.isKernel()) {
            return Operands.word(kernel.addressOf(alloca));
        }
        int alignment = (int) alloca.alignment();
        int slack = Math.max(0, alignment - Convention.STACK_ALIGNMENT);
        long address = inFrame(kernel.addressOf(alloca) + slack);
        return slack == 0 ? address : ints.and(address, Operands.word(-alignment));
    }

    private long inFrame(int offset) {
        return known.noteAtMost(
                ints.add(Convention.FRAME_POINTER, Operands.word(offset - kernel.frameStart())),
                emit.generation().scratchPerLane());
    }

    /** A condition is passed as a word in each lane. */
    private Words inLanes(Value value) {
        return value.type().isInt(1) ? values.extended(value, false) : values.of(value);
    }

    private Words asValue(List<Long> words, Type type) {
        values.bitsOf(type);
        if (type.isInt(1)) {
            return Words.of(conditions.isNonZero(ints.extend(words.get(0), 1, false)));
        }
        return new Words(words.get(0), wordsOf(type) > 1 ? words.get(1) : Operands.NONE);
    }

    private Words parameter(int first, Type type) {
        List<Long> words = new ArrayList<>();
        for (int i = first; i < first + wordsOf(type); i++) {
            if (i < Convention.ARGUMENT_REGISTERS) {
                words.add(parameters.get(i));
            } else {
                words.add(emit.wave().newRegister(true, 1));
                emit.append(
                        Op.LOAD_B32,
                        onStack(inFrame(0), i).withResult(words.get(i - first)).operands());
            }
        }
        return asValue(words, type);
    }

    private Access onStack(long start, int word) {
        int distance = Integer.BYTES * (word - Convention.ARGUMENT_REGISTERS);
        int offset = emit.generation().foldable(Space.SCRATCH, distance);
        long base = offset == distance ? start : emit.here(Op.S_ADD_U32, start, Operands.word(distance - offset));
        return new Access(Operands.NONE, Operands.NONE, Operands.NONE, Operands.NONE, base, offset, Space.SCRATCH, 0);
    }

    private void setResult(int first, Words value) {
        checkResult(first + value.count());
        for (int i = 0; i < value.count(); i++) {
            if (results.size() == first + i) {
                results.add(emit.wave().newRegister(true, 1));
            }
            emit.copy(results.get(first + i), value.get(i));
        }
    }

    private void checkResult(int words) {
        if (words > Convention.RESULT_REGISTERS) {
            throw values.unsupported("a result of more than " + Convention.RESULT_REGISTERS + " words");
        }
    }

    /** Emits the exit, where all the lanes that entered have arrived or wait. */
    void leave() {
        if (kernel.isKernel()) {
            emit.append(Op.S_ENDPGM);
            return;
        }
        emit.append(
                emit.wave().onMasks(Op.S_MOV_B32), Operands.written(emit.wave().exec()), callersLanes);
        List<Long> operands = new ArrayList<>(List.of(pinned(Convention.RETURN_ADDRESS, Words.split(returnAddress))));
        for (int i = 0; i < results.size(); i++) {
            operands.add(pinned(Operands.FIRST_VGPR + i, Words.of(results.get(i))));
        }
        append(Op.S_SETPC_B64, operands);
    }

    private long pinned(int physical, Words value) {
        long register = emit.wave().newPinned(physical, value.count());
        for (int i = 0; i < value.count(); i++) {
            emit.copy(Operands.slice(register, i, 1), value.get(i));
        }
        return register;
    }

    private void append(Op op, List<Long> operands) {
        emit.append(op, operands.stream().mapToLong(Long::longValue).toArray());
    }

    private Words call(Instruction call) {
        if (!emit.wantsOwnMode()) {
            throw values.unsupported("a call from a function whose floating-point mode is not the kernel's");
        }
        if (call.has(Flags.MUST_TAIL)) {
            throw values.unsupported("a musttail call of a function that is not inlined");
        }
        Map<Integer, Words> passed = inputs.forCallee();
        int word = 0;
        for (int i = 0; i < call.argumentCount(); i++) {
            Words argument = inLanes(call.operand(i));
            for (int k = 0; k < argument.count(); k++, word++) {
                if (word < Convention.ARGUMENT_REGISTERS) {
                    passed.put(Operands.FIRST_VGPR + word, Words.of(argument.get(k)));
                } else {
                    emit.append(
                            Op.STORE_B32,
                            onStack(Convention.STACK_POINTER, word)
                                    .withData(emit.vgpr(argument.get(k)), Operands.NONE)
                                    .operands());
                }
            }
        }
        List<Long> operands = new ArrayList<>();
        operands.add(Operands.written(emit.wave().newPinned(Convention.RETURN_ADDRESS, 2)) | Operand.EARLY);
        operands.add(emit.register(values.of(call.callee()), false));
        passed.forEach((physical, value) -> operands.add(pinned(physical, value)));
        List<Type> types = resultTypes(call.type());
        List<Long> words = new ArrayList<>();
        for (int i = 0; i < types.stream().mapToInt(this::wordsOf).sum(); i++) {
            checkResult(i + 1);
            words.add(emit.wave().newPinned(Operands.FIRST_VGPR + i, 1));
            operands.add(Operands.written(words.get(i)));
        }
        emit.restoreMode();
        append(Op.S_SWAPPC_B64, operands);
        words.replaceAll(register -> emit.tuple(true, register));
        return takeResults(call, types, words);
    }

    private static List<Type> resultTypes(Type type) {
        if (type.isAggregate()) {
            return LongStream.range(0, type.elementCount())
                    .mapToObj(type::elementAt)
                    .toList();
        }
        return type.isVoid() ? List.of() : List.of(type);
    }

    private Words takeResults(Instruction call, List<Type> types, List<Long> words) {
        List<Words> fields = new ArrayList<>();
        int first = 0;
        for (Type type : types) {
            fields.add(asValue(words.subList(first, words.size()), type));
            first += wordsOf(type);
        }
        returned.put(call, fields);
        return fields.isEmpty() || call.type().isAggregate() ? Words.of(Operands.ZERO) : fields.get(0);
    }

    /** One of several results. A refused call has none. */
    Words resultOf(Instruction call, int index) {
        List<Words> fields = returned.get(call);
        return fields == null ? Words.constant(0) : fields.get(index);
    }
}
