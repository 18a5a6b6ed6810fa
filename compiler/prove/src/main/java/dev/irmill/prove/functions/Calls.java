package dev.irmill.prove.functions;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.prove.semantics.FlagSet;
import dev.irmill.prove.semantics.Integers;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.semantics.LaneOperations;
import dev.irmill.prove.semantics.Unsupported;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls: their attributes, and the intrinsics that have an encoding. Any other callee is {@link Outside}. */
final class Calls {
    private final Trace trace;
    private final Operations operations;
    private final Accesses accesses;
    private final Promises promises;
    private final Outside outside;

    Calls(Trace trace, Operations operations, Accesses accesses) {
        this.trace = trace;
        this.operations = operations;
        this.accesses = accesses;
        this.promises = new Promises(trace);
        this.outside = new Outside(trace);
    }

    /**
     * Makes a call. Its result is not yet held to its attributes.
     *
     * @param given the arguments, the bundles' operands and an unknown callee
     */
    Outside.Result call(Instruction call, List<List<Lane>> given) {
        Function callee = call.calledFunction();
        if (callee != null && callee.type() != call.callSite().type()) {
            throw new Unsupported("a call with another signature than its callee's");
        }
        trace.undefinedIf(trace.pool.truth(
                callee != null && callee.callingConvention() != call.callSite().callingConvention()));
        List<List<Lane>> operands = new ArrayList<>(given);
        for (int i = 0; i < call.argumentCount(); i++) {
            Type type = call.operand(i).type();
            operands.set(i, promises.apply(call.callSite().attributes().parameter(i), operands.get(i), type));
            operands.set(i, promises.apply(declared(call).parameter(i), operands.get(i), type));
        }
        List<Lane> known = known(call, operands);
        if (known != null) {
            return new Outside.Result(known, trace.pool.truth(false));
        }
        Outside.Result result = outside.call(call, operands);
        for (int i = 0; i < call.argumentCount(); i++) {
            if (call.argumentHas(i, Attr.RETURNED) && call.operand(i).type() == call.type()) {
                return new Outside.Result(operands.get(i), result.unwinds());
            }
        }
        return new Outside.Result(operations.underFlags(call, result.value()), result.unwinds());
    }

    /** The result of a call that has returned. */
    List<Lane> promised(Instruction call, List<Lane> result) {
        List<Lane> value = promises.apply(declared(call).result(), result, call.type());
        return promises.apply(
                call.metadata(), promises.apply(call.callSite().attributes().result(), value, call.type()));
    }

    private static Attributes declared(Instruction call) {
        Function callee = call.calledFunction();
        return callee == null ? Attributes.EMPTY : callee.attributes();
    }

    private @Nullable List<Lane> known(Instruction call, List<List<Lane>> operands) {
        Intrinsic intrinsic = call.intrinsic();
        boolean onNumbers = intrinsic.has(IntrinsicTrait.INTEGER) || intrinsic == Intrinsic.IS_FPCLASS;
        if (onNumbers && call.type().isAggregate()) {
            return withOverflow(intrinsic, operands);
        }
        if (onNumbers || LaneOperations.floatOperationOf(call) != null) {
            return operations.evaluate(
                    call, operands.stream().filter(lanes -> !lanes.isEmpty()).toList());
        }
        if (intrinsic.isMemoryCopy() || intrinsic.isMemorySet()) {
            return Effects.isVolatileMemoryIntrinsic(call) ? null : transfer(intrinsic, operands);
        }
        return switch (intrinsic) {
            case EXPECT, EXPECT_WITH_PROBABILITY, ARITHMETIC_FENCE -> operands.get(0);
            case DONOTHING, EXPERIMENTAL_NOALIAS_SCOPE_DECL -> List.of();
            case IS_CONSTANT, OBJECTSIZE -> throw new Unsupported("an answer that depends on the optimizer");
            case ASSUME -> assume(call, operands);
            case LIFETIME_START, LIFETIME_END -> {
                accesses.markLifetime(
                        operands.get(call.argumentCount() - 1).get(0), intrinsic == Intrinsic.LIFETIME_START);
                yield List.of();
            }
            case PTRMASK ->
                Operations.eachLane(
                        operands.get(0).size(),
                        operands,
                        lanes -> new Pointers(trace).mask(lanes.get(0), lanes.get(1)));
            default -> acrossLanes(call, operands);
        };
    }

    private @Nullable List<Lane> acrossLanes(Instruction call, List<List<Lane>> operands) {
        return switch (call.intrinsic()) {
            case VECTOR_REDUCE_ADD -> reduce(operands.get(0), Opcode.ADD);
            case VECTOR_REDUCE_MUL -> reduce(operands.get(0), Opcode.MUL);
            case VECTOR_REDUCE_AND -> reduce(operands.get(0), Opcode.AND);
            case VECTOR_REDUCE_OR -> reduce(operands.get(0), Opcode.OR);
            case VECTOR_REDUCE_XOR -> reduce(operands.get(0), Opcode.XOR);
            case VECTOR_REDUCE_SMAX -> reduce(operands.get(0), Intrinsic.SMAX);
            case VECTOR_REDUCE_SMIN -> reduce(operands.get(0), Intrinsic.SMIN);
            case VECTOR_REDUCE_UMAX -> reduce(operands.get(0), Intrinsic.UMAX);
            case VECTOR_REDUCE_UMIN -> reduce(operands.get(0), Intrinsic.UMIN);
            case VECTOR_REVERSE -> {
                List<Lane> reversed = new ArrayList<>(operands.get(0));
                Collections.reverse(reversed);
                yield reversed;
            }
            default -> null;
        };
    }

    private List<Lane> reduce(List<Lane> vector, Opcode opcode) {
        FlagSet none = flag -> trace.pool.truth(false);
        return vector.stream().reduce((left, right) -> Integers.binary(opcode, none, left, right)).stream()
                .toList();
    }

    private static List<Lane> reduce(List<Lane> vector, Intrinsic extremum) {
        return vector.stream().reduce((left, right) -> LaneOperations.combine(extremum, left, right)).stream()
                .toList();
    }

    private static List<Lane> withOverflow(Intrinsic intrinsic, List<List<Lane>> operands) {
        int count = operands.get(0).size();
        List<Lane> fields = new ArrayList<>(Operations.eachLane(
                count, operands, lanes -> LaneOperations.combine(intrinsic, lanes.get(0), lanes.get(1))));
        fields.addAll(Operations.eachLane(
                count, operands, lanes -> LaneOperations.overflow(intrinsic, lanes.get(0), lanes.get(1))));
        return fields;
    }

    private List<Lane> transfer(Intrinsic intrinsic, List<List<Lane>> operands) {
        Lane to = operands.get(0).get(0);
        Lane length = operands.get(2).get(0);
        if (intrinsic.isMemorySet()) {
            accesses.fill(to, operands.get(1).get(0), length);
        } else {
            accesses.copy(to, operands.get(1).get(0), length, intrinsic == Intrinsic.MEMMOVE);
        }
        return List.of();
    }

    private List<Lane> assume(Instruction call, List<List<Lane>> operands) {
        trace.requireDefined(operands.get(0));
        trace.undefinedIf(operands.get(0).get(0).bits().eq(0));
        int at = call.argumentCount();
        for (CallSite.Bundle bundle : call.callSite().bundles()) {
            List<List<Lane>> own = operands.subList(at, at + bundle.operandCount());
            promises.assume(bundle.tag(), own.stream().flatMap(List::stream).toList());
            at += bundle.operandCount();
        }
        return List.of();
    }
}
