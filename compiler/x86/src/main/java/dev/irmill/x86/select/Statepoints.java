package dev.irmill.x86.select;

import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Block;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns each {@code llvm.experimental.gc.statepoint} into the call that it wraps. What the collector may read or change
 * is put into stack slots before the call, and each {@code gc.relocate} becomes a load from one.
 */
public final class Statepoints {
    static final Set<String> BUNDLES = Set.of("deopt", "gc-live", "gc-transition");

    private static final int FIRST_ARGUMENT = 5;

    private final Instruction statepoint;
    private final IrBuilder builder;
    private final StackMapBundle map;

    private Statepoints(Instruction statepoint) {
        this.statepoint = statepoint;
        this.builder = IrBuilder.exact(statepoint.function().module());
        this.map = new StackMapBundle(statepoint, numberAt(0), numberAt(1));
    }

    public static void lower(Function function) {
        CfgEdits.removeUnreachable(function);
        Map<Instruction, List<Instruction>> readers = new LinkedHashMap<>();
        for (Instruction call : function.callsOf(IntrinsicTrait.STATEPOINT)) {
            Instruction statepoint = isStatepoint(call) ? call : statepointOf(call);
            if (statepoint == null) {
                call.replaceWith(call.type().poison());
                continue;
            }
            List<Instruction> own = readers.computeIfAbsent(statepoint, unused -> new ArrayList<>());
            if (call != statepoint) {
                own.add(call);
            }
        }
        readers.forEach((statepoint, own) -> new Statepoints(statepoint).lower(own));
    }

    private static boolean isStatepoint(Instruction call) {
        return call.intrinsic() == Intrinsic.EXPERIMENTAL_GC_STATEPOINT;
    }

    /** Null if the token is a constant, as in code that cannot run. */
    private static @Nullable Instruction statepointOf(Instruction reader) {
        if (!(reader.operand(0) instanceof Instruction token)) {
            return null;
        }
        Block source = token.is(Opcode.LANDING_PAD) ? token.block().singlePredecessor() : null;
        Instruction statepoint = source == null ? token : source.terminator();
        require(isStatepoint(statepoint), reader, "needs the token of one statepoint");
        return statepoint;
    }

    private static void require(boolean holds, Instruction call, String fault) {
        if (!holds) {
            throw CompileException.invalid(call.callee() + " " + fault + ", in function " + call.function());
        }
    }

    private long numberAt(int index) {
        require(statepoint.argumentCount() >= FIRST_ARGUMENT, statepoint, "lacks arguments");
        require(
                statepoint.operand(index) instanceof ConstantInt,
                statepoint,
                "needs a number as argument " + (index + 1));
        return ((ConstantInt) statepoint.operand(index)).signed();
    }

    private List<Value> bundle(String tag) {
        int start = statepoint.argumentCount();
        for (CallSite.Bundle bundle : statepoint.callSite().bundles()) {
            if (bundle.tag().equals(tag)) {
                return IntStream.range(start, start + bundle.operandCount())
                        .mapToObj(statepoint::operand)
                        .toList();
            }
            start += bundle.operandCount();
        }
        return List.of();
    }

    private void lower(List<Instruction> readers) {
        List<Value> live = bundle("gc-live");
        describe(live, readers);
        Instruction call = insertCall();
        for (Instruction reader : readers) {
            Value value = call;
            if (reader.intrinsic() == Intrinsic.EXPERIMENTAL_GC_RELOCATE) {
                value = map.reload(builder.before(reader), relocated(live, reader, 2), reader.type());
            }
            require(value.type() == reader.type(), reader, "has another type than the value that it stands for");
            reader.replaceWith(value);
        }
        statepoint.replaceWith(statepoint.type().zero());
    }

    /** The order is LLVM's: three numbers, the state for deoptimizing, pairs of base and derived pointer, and allocas. */
    private void describe(List<Value> live, List<Instruction> readers) {
        List<Value> state = bundle("deopt");
        IntType word = builder.types().i64();
        map.add(word.constant(statepoint.callSite().callingConvention()));
        map.add(word.constant(numberAt(4)));
        map.add(word.constant(state.size()));
        state.forEach(map::add);
        Map<Value, Value> bases = new LinkedHashMap<>();
        for (Instruction reader : readers) {
            if (reader.intrinsic() == Intrinsic.EXPERIMENTAL_GC_RELOCATE) {
                bases.putIfAbsent(relocated(live, reader, 2), relocated(live, reader, 1));
            }
        }
        for (Value value : state) {
            if (value.type().scalar() instanceof PointerType pointer && pointer.addressSpace() == 1) {
                bases.putIfAbsent(value, value);
            }
        }
        bases.forEach((derived, base) -> {
            map.add(base);
            map.add(derived);
        });
        live.stream().filter(value -> value.is(Opcode.ALLOCA)).forEach(map::add);
    }

    private static Value relocated(List<Value> live, Instruction relocate, int operand) {
        long index = ((ConstantInt) relocate.operand(operand)).unsigned();
        require(index < live.size(), relocate, "names no operand of \"gc-live\"");
        return live.get((int) index).resolve();
    }

    private Instruction insertCall() {
        CallSite wrapping = statepoint.callSite();
        Attribute element = wrapping.attributes().parameter(2).find("elementtype", false);
        require(
                element != null && element.type() instanceof FunctionType,
                statepoint,
                "needs its callee's elementtype");
        FunctionType type = (FunctionType)
                Objects.requireNonNull(Objects.requireNonNull(element).type());
        long end = FIRST_ARGUMENT + numberAt(3);
        require(end >= FIRST_ARGUMENT && end <= statepoint.argumentCount(), statepoint, "lacks arguments");
        List<Value> operands = new ArrayList<>();
        List<AttributeSet> parameters = new ArrayList<>();
        for (int i = FIRST_ARGUMENT; i < end; i++) {
            operands.add(statepoint.operand(i));
            parameters.add(wrapping.attributes().parameter(i));
        }
        operands.addAll(map.operands());
        Attributes attributes = new Attributes(wrapping.attributes().function(), AttributeSet.EMPTY, parameters);
        CallSite site = new CallSite(type, wrapping.callingConvention(), attributes, List.of(map.bundle()));
        Block[] successors = new Block[statepoint.successorCount()];
        Arrays.setAll(successors, statepoint::successor);
        Value callee =
                numberAt(1) == 0 ? statepoint.operand(2) : builder.types().ptr().zero();
        Instruction call = Instructions.call(statepoint.opcode(), site, callee, operands, successors);

        return builder.before(statepoint).insert(call);
    }
}
