package dev.irmill.ir.interp;

import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.fp.FloatOperation;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;

/** One execution of an intrinsic. */
final class IntrinsicCall {
    private final Run run;
    private final Instruction call;
    private final Datum[] arguments;
    private final Type type;

    IntrinsicCall(Run run, Instruction call, Datum[] arguments) {
        this.run = run;
        this.call = call;
        this.arguments = arguments;
        this.type = call.type();
    }

    Datum execute() {
        Intrinsic intrinsic = call.intrinsic();
        if (IntegerCalls.handles(intrinsic)) {
            return type.isAggregate()
                    ? Aggregate.of(type, field -> integer(intrinsic, type.elementAt(field), field == 1))
                    : integer(intrinsic, type, false);
        }
        return switch (intrinsic) {
            case EXPECT,
                    EXPECT_WITH_PROBABILITY,
                    ARITHMETIC_FENCE,
                    THREADLOCAL_ADDRESS,
                    STRIP_INVARIANT_GROUP,
                    LAUNDER_INVARIANT_GROUP,
                    ANNOTATION,
                    PTR_ANNOTATION -> arguments[0];
            case DONOTHING,
                    SIDEEFFECT,
                    PREFETCH,
                    VAR_ANNOTATION,
                    FAKE_USE,
                    STACKSAVE,
                    STACKRESTORE,
                    EXPERIMENTAL_NOALIAS_SCOPE_DECL -> Scalar.ZERO;
            case VSCALE, EH_TYPEID_FOR -> Scalar.ONE;
            // Their answers depend on how far the optimizer got.
            case IS_CONSTANT, OBJECTSIZE -> run.choices.settle(Scalar.ANY, type.scalarBits());
            case TRAP, UBSANTRAP -> throw new Halt(Outcome.Kind.EXITED, "trap");
            case ASSUME -> assume();
            case PTRMASK -> Aggregate.lanes(type, this::maskPointer);
            case MEMCPY, MEMCPY_INLINE, MEMMOVE, MEMSET, MEMSET_INLINE -> transfer(intrinsic);
            case LIFETIME_START, LIFETIME_END -> markLifetime(intrinsic == Intrinsic.LIFETIME_START);
            case EXPERIMENTAL_CONSTRAINED -> FloatCalls.constrained(run, call, arguments);
            case IS_FPCLASS -> FloatCalls.isInClass(run, call, arguments);
            case FREXP -> FloatCalls.frexp(run, call, arguments[0]);
            default -> acrossLanes(intrinsic);
        };
    }

    private Datum acrossLanes(Intrinsic intrinsic) {
        return switch (intrinsic) {
            case VECTOR_REDUCE_ADD -> reduce(Opcode.ADD);
            case VECTOR_REDUCE_MUL -> reduce(Opcode.MUL);
            case VECTOR_REDUCE_AND -> reduce(Opcode.AND);
            case VECTOR_REDUCE_OR -> reduce(Opcode.OR);
            case VECTOR_REDUCE_XOR -> reduce(Opcode.XOR);
            case VECTOR_REDUCE_SMAX -> reduce(Intrinsic.SMAX);
            case VECTOR_REDUCE_SMIN -> reduce(Intrinsic.SMIN);
            case VECTOR_REDUCE_UMAX -> reduce(Intrinsic.UMAX);
            case VECTOR_REDUCE_UMIN -> reduce(Intrinsic.UMIN);
            case VECTOR_REDUCE_FADD -> FloatCalls.reduce(run, call, FloatOperation.FADD, arguments);
            case VECTOR_REDUCE_FMUL -> FloatCalls.reduce(run, call, FloatOperation.FMUL, arguments);
            case VECTOR_REDUCE_FMAX -> FloatCalls.reduce(run, call, FloatOperation.MAXNUM, arguments);
            case VECTOR_REDUCE_FMIN -> FloatCalls.reduce(run, call, FloatOperation.MINNUM, arguments);
            case VECTOR_REDUCE_FMAXIMUM -> FloatCalls.reduce(run, call, FloatOperation.MAXIMUM, arguments);
            case VECTOR_REDUCE_FMINIMUM -> FloatCalls.reduce(run, call, FloatOperation.MINIMUM, arguments);
            case VECTOR_REVERSE -> Aggregate.of(type, i -> lane(0, (int) type.elementCount() - 1 - i));
            case VECTOR_EXTRACT -> Aggregate.of(type, i -> laneOrPoison(0, lane(1, 0).bits + i));
            case VECTOR_INSERT ->
                Aggregate.of(type, i -> {
                    long within = i - lane(2, 0).bits;
                    return within >= 0 && within < ((Aggregate) arguments[1]).size()
                            ? lane(1, (int) within)
                            : lane(0, i);
                });
            case MASKED_LOAD, MASKED_GATHER -> maskedLoad(false);
            case MASKED_EXPANDLOAD -> maskedLoad(true);
            case MASKED_STORE, MASKED_SCATTER -> maskedStore(false);
            case MASKED_COMPRESSSTORE -> maskedStore(true);
            default -> throw Halt.unsupported(baseName());
        };
    }

    /** The intrinsic's name without its types, so that reports can count by it. */
    private String baseName() {
        String name = Objects.requireNonNull(call.calledFunction()).toString();
        return name.replaceFirst("\\.(nxv|v|i|p|f|bf)\\d.*", "");
    }

    private Scalar lane(int argument, int lane) {
        return run.operations.use(
                arguments[argument], lane, call.operand(argument).type());
    }

    private Scalar laneOrPoison(int argument, long lane) {
        return lane >= 0 && lane < ((Aggregate) arguments[argument]).size()
                ? lane(argument, (int) lane)
                : Scalar.POISON;
    }

    private Datum integer(Intrinsic intrinsic, Type result, boolean overflowField) {
        int width = call.operand(0).type().scalarBits();
        return Aggregate.lanes(result, lane -> {
            Scalar[] operands = new Scalar[call.argumentCount()];
            Arrays.setAll(operands, i -> lane(i, lane));
            return IntegerCalls.evaluate(intrinsic, width, result.scalarBits(), overflowField, operands);
        });
    }

    private Scalar reduce(Opcode opcode) {
        return reduce((left, right) -> IntegerSemantics.binary(opcode, 0, type.scalarBits(), left, right));
    }

    private Scalar reduce(Intrinsic extremum) {
        int width = type.scalarBits();
        return reduce((left, right) -> IntegerCalls.evaluate(extremum, width, width, false, left, right));
    }

    private Scalar reduce(BiFunction<Scalar, Scalar, Scalar> combine) {
        Scalar result = lane(0, 0);
        for (int i = 1; i < ((Aggregate) arguments[0]).size(); i++) {
            result = combine.apply(result, lane(0, i));
        }
        return result;
    }

    private Datum assume() {
        if (((Scalar) arguments[0]).decide("an assumption") == 0) {
            throw Halt.undefined("an assumption is false");
        }
        run.promises.assume(call, arguments);
        return Scalar.ZERO;
    }

    private Scalar maskPointer(int lane) {
        Scalar pointer = lane(0, lane);
        Scalar mask = lane(1, lane);
        int width = run.operations.widthOf(type);
        long untouched =
                Scalar.mask(width) & ~Scalar.mask(call.operand(1).type().scalarBits());
        Scalar wholeMask = IntegerSemantics.binary(Opcode.OR, 0, width, mask, Scalar.of(untouched));
        Scalar masked = IntegerSemantics.binary(Opcode.AND, 0, width, pointer, wholeMask);
        boolean stillKnown = mask.isExact() && (pointer.open & ~wholeMask.bits) == 0;
        return pointer.region != null && stillKnown
                ? Scalar.address(masked.bits, pointer.open, pointer.region)
                : masked;
    }

    private Datum transfer(Intrinsic intrinsic) {
        Scalar to = (Scalar) arguments[0];
        Scalar from = (Scalar) arguments[1];
        long length = ((Scalar) arguments[2]).decide("a length");
        if (Effects.isVolatileMemoryIntrinsic(call) && length != 0) {
            run.record(Event.of(
                    "a volatile transfer", List.of(to), List.of(call.operand(0).type())));
        }
        if (intrinsic.isMemorySet()) {
            run.memory().fill(to, from, length, 1);
            return Scalar.ZERO;
        }
        boolean overlap = to.region == from.region && to.bits != from.bits && Math.abs(to.bits - from.bits) < length;
        if (overlap && intrinsic != Intrinsic.MEMMOVE) {
            throw Halt.undefined("a memcpy's source and destination overlap");
        }
        run.memory().copy(to, from, length, 1, 1);
        return Scalar.ZERO;
    }

    private Datum markLifetime(boolean starts) {
        Region region = ((Scalar) arguments[call.argumentCount() - 1]).region;
        if (region != null && region.kind == Region.Kind.STACK) {
            Contents contents = run.memory().contentsOf(region);
            if (contents != Run.RELEASED) {
                contents.reset(Contents.UNDEF);
                contents.alive = starts;
            }
        } else if (region != null) {
            throw Halt.unsupported("a lifetime marker on something that is no alloca");
        }
        return Scalar.ZERO;
    }

    private Scalar laneAddress(int argument, int lane, Type vector) {
        Scalar pointer = lane(argument, lane);
        if (arguments[argument] instanceof Aggregate || pointer.region == null) {
            return pointer;
        }
        return Scalar.address(pointer.bits + run.layout.offsetOf(vector, lane), pointer.open, pointer.region);
    }

    /** @param packed whether the lanes that the mask lets through lie next to one another in memory */
    private Datum maskedLoad(boolean packed) {
        Datum[] lanes = new Datum[(int) type.elementCount()];
        int taken = 0;
        for (int i = 0; i < lanes.length; i++) {
            lanes[i] = lane(1, i).decide("a mask") == 0
                    ? lane(2, i)
                    : run.memory().load(laneAddress(0, packed ? taken++ : i, type), type.scalar(), 1);
        }
        return new Aggregate(lanes);
    }

    private Datum maskedStore(boolean packed) {
        Type vector = call.operand(0).type();
        int taken = 0;
        for (int i = 0; i < vector.elementCount(); i++) {
            if (lane(2, i).decide("a mask") != 0) {
                run.memory().store(laneAddress(1, packed ? taken++ : i, vector), lane(0, i), vector.scalar(), 1);
            }
        }
        return Scalar.ZERO;
    }
}
