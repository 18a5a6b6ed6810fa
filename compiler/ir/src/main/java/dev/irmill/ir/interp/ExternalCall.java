package dev.irmill.ir.interp;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.MemoryEffects;
import dev.irmill.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A call of a function about which only its attributes are known. The world makes up what it does.
 *
 * <p>One that cannot write memory may be merged, moved or dropped, so it leaves no event, and its result depends on
 * its arguments alone. Any other is an event: it sees the memory that it may read, scribbles on some that it may write,
 * and now and then throws.
 */
final class ExternalCall {
    private static final int SCRIBBLED_BYTES = 4;
    private static final int THROWS_ONE_IN = 5;

    private final Run run;
    private final Instruction call;
    private final Datum[] operands;
    private final MemoryEffects effects;

    ExternalCall(Run run, Instruction call, Datum[] operands) {
        this.run = run;
        this.call = call;
        this.operands = operands;
        this.effects = Effects.ofCall(call);
    }

    Datum execute(@Nullable Function callee) {
        if (call.callHas(Attr.RETURNS_TWICE)
                || (callee != null && call.calledFunction() == null && hasAttributes(callee))) {
            throw Halt.unsupported("a call that returns twice, or hides its callee's attributes");
        }
        String name = call.callee() instanceof InlineAsm asm
                ? "asm " + asm.text()
                : callee != null ? callee.toString() : operands[operands.length - 1].toString();
        boolean exits = call.callHas(Attr.NORETURN);
        if (!effects.mayWrite() && !exits) {
            return pureResult(name);
        }
        SplittableRandom random = run.world.random(name, run.events.size());
        String resultName = "result " + run.events.size() + " of " + name;
        Scalar preset = run.world.presetResult(run.events.size());
        observe(name);
        if (exits) {
            throw new Halt(Outcome.Kind.EXITED, name);
        }
        scribble(random.split());
        if (random.nextInt(THROWS_ONE_IN) == 0 && Effects.mayUnwind(call) && worldThrows()) {
            throw new Halt(Outcome.Kind.UNWOUND, "");
        }
        Datum result = result(resultName, random);
        boolean isFree = call.type().scalarBits() != 0
                && !call.type().isVector()
                && !Arrays.asList(operands).contains(result);
        return preset != null && isFree
                ? Scalar.wrap(preset.unsigned(), call.type().scalarBits())
                : result;
    }

    /** Most worlds never throw, since in C's functions, which are all nounwind, that is undefined. */
    private boolean worldThrows() {
        return run.world.random("throws", 0).nextInt(THROWS_ONE_IN) == 0;
    }

    private static boolean hasAttributes(Function callee) {
        return !callee.attributes().function().isEmpty();
    }

    private Datum pureResult(String name) {
        StringBuilder key = new StringBuilder(name);
        for (int i = 0; i < call.argumentCount(); i++) {
            if (run.choices.keepsAll() && !isExact(operands[i])) {
                return Aggregate.filled(call.type(), Scalar.POISON);
            }
            key.append(' ').append(operands[i]);
        }
        return result("result of " + key, run.world.random(key.toString(), 0));
    }

    private static boolean isExact(Datum value) {
        if (value instanceof Aggregate aggregate) {
            return IntStream.range(0, aggregate.size()).allMatch(i -> isExact(aggregate.get(i)));
        }
        return ((Scalar) value).isExact();
    }

    private Datum result(String name, SplittableRandom random) {
        for (int i = 0; i < call.argumentCount(); i++) {
            if (call.argumentHas(i, Attr.RETURNED) && call.operand(i).type() == call.type()) {
                return operands[i];
            }
        }
        Function callee = call.calledFunction();
        boolean fresh = call.callSite().attributes().result().has(Attr.NOALIAS)
                || (callee != null && callee.attributes().result().has(Attr.NOALIAS));
        if (fresh) {
            int width = run.operations.widthOf(call.type());
            return run.world.buffer(name, Region.Kind.COPY, 0, 1, width).pointer(0);
        }
        return call.type().isVoid() ? Scalar.ZERO : run.world.value(call.type(), name, random, run.layout);
    }

    private void observe(String name) {
        List<Type> types = new ArrayList<>();
        List<Datum> values = new ArrayList<>();
        Map<Integer, Contents> pointees = new HashMap<>();
        for (int i = 0; i < call.argumentCount(); i++) {
            Region region = accessedThrough(i);
            boolean reads = (effects.arguments() & MemoryEffects.READ) != 0 && !call.argumentHas(i, Attr.WRITEONLY);
            // The callee gets a copy of a byval argument, so where the original lies does not matter.
            boolean copied = call.argumentHas(i, Attr.BYVAL);
            types.add(call.operand(i).type());
            values.add(copied ? Scalar.ZERO : operands[i]);
            if (region != null && region.isLocal() && reads && !copied && !initializes(i)) {
                run.spend(region.size / 256);
                pointees.put(i, run.memory().contentsOf(region).snapshot());
            }
        }
        boolean readsAll = (effects.other() & effects.arguments() & MemoryEffects.READ) != 0;
        Map<Region, Contents> memory = readsAll ? run.memory().snapshot(false) : Map.of();
        run.record(new Event("the call of " + name, values, types, pointees, memory));
    }

    private boolean initializes(int index) {
        return call.callSite().attributes().parameter(index).find("initializes", false) != null;
    }

    /** The live object that the callee may access through an argument. */
    private @Nullable Region accessedThrough(int index) {
        if (!call.operand(index).type().isPointer() || call.argumentHas(index, Attr.READNONE)) {
            return null;
        }
        Scalar pointer = (Scalar) operands[index];
        if (pointer.region == null && !pointer.isExact() && run.choices.keepsAll()) {
            throw Halt.undetermined("a callee is given an open pointer");
        }
        boolean usable = pointer.region != null
                && pointer.region.contains(pointer.bits, 1)
                && run.memory().contentsOf(pointer.region).alive;
        return usable ? pointer.region : null;
    }

    private void scribble(SplittableRandom random) {
        for (int i = 0; (effects.arguments() & MemoryEffects.WRITE) != 0 && i < call.argumentCount(); i++) {
            Region region = accessedThrough(i);
            Scalar value = Scalar.of(random.nextLong(1 << 3));
            boolean writes =
                    random.nextBoolean() && !call.argumentHas(i, Attr.READONLY) && !call.argumentHas(i, Attr.BYVAL);
            if (writes && region != null && run.memory().contentsOf(region).writable) {
                Scalar pointer = (Scalar) operands[i];
                run.memory()
                        .fill(
                                pointer,
                                Scalar.ZERO,
                                region.contains(pointer.bits, SCRIBBLED_BYTES) ? SCRIBBLED_BYTES : 1,
                                1);
                run.memory().fill(pointer, value, 1, 1);
            }
        }
    }
}
