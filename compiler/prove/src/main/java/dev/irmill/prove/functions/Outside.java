package dev.irmill.prove.functions;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.MemoryEffects;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataValue;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Ordering;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.semantics.Unsupported;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Pool;
import dev.irmill.prove.smt.Sort;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a function cannot see through: calls, and volatile or atomic accesses. Each is an {@link Event}, and what comes
 * of it depends only on how many came before. So both versions get the same answers as long as they ask the same.
 */
final class Outside {
    private final Trace trace;
    private final Pool pool;

    /** That a call has written every object that it can reach. */
    private record Clobber(
            Memory memory,
            Expr time,
            Map<Expr, Expr> own,
            @Nullable List<Expr> only) implements Memory.Change {
        @Override
        public Expr covers(Memory.Place place) {
            Pool pool = time.pool();
            if (only != null) {
                return pool.any(only.stream().map(place.object()::eq).toList());
            }
            return Allocations.byCases(
                    place.object(),
                    each -> own.getOrDefault(each, Allocations.isOwn(each).not()));
        }

        @Override
        public Lane byteAt(Memory.Place place) {
            return memory.unknownByte("written", time, place.object(), place.offset());
        }
    }

    /** @param unwinds the condition under which the call raises an exception */
    record Result(List<Lane> value, Expr unwinds) {}

    Outside(Trace trace) {
        this.trace = trace;
        this.pool = trace.pool;
    }

    Result call(Instruction call, List<List<Lane>> operands) {
        if (call.callHas(Attr.RETURNS_TWICE) || call.is(Opcode.CALL_BR)) {
            throw new Unsupported("a call that returns twice, or elsewhere");
        }
        MemoryEffects effects = Effects.ofCall(call);
        String what = describe(call) + effects;
        List<Lane> lanes = operands.stream().flatMap(List::stream).toList();
        checkClaims(call, effects, operands);
        boolean continues = Effects.alwaysContinues(call) && !call.callHas(Attr.NORETURN);
        if (effects.anywhere() == 0 && continues) {
            return new Result(pure(call, what, lanes), pool.truth(false));
        }
        if (call.has(Flags.TAIL) && effects.arguments() != 0) {
            requireNoAlloca(call, operands);
        }
        Expr time = trace.clock;
        boolean mayUnwind = Effects.mayUnwind(call);
        List<Lane> value = record(what, lanes, call.type(), effects, mayUnwind);
        Expr exits =
                continues || call.callHas(Attr.WILLRETURN) ? pool.truth(false) : pool.unknown("exits", Sort.BOOL, time);
        Expr unwinds = mayUnwind ? pool.unknown("unwinds", Sort.BOOL, time) : pool.truth(false);
        trace.undefinedIf(exits.and(pool.truth(trace.claims.returns())));
        trace.running = trace.running.and(trace.path.and(exits).not());
        trace.undefinedIf(pool.truth(call.callHas(Attr.NORETURN)).and(unwinds.not()));
        return new Result(value, unwinds);
    }

    private void checkClaims(Instruction instruction, MemoryEffects effects, List<List<Lane>> operands) {
        trace.undefinedIf(pool.truth(trace.claims.forbid(effects)));
        for (int i = 0; i < operands.size(); i++) {
            boolean isArgument = instruction.opcode().isCall() && i < instruction.argumentCount();
            boolean onlyRead = isArgument && instruction.argumentHas(i, Attr.READONLY);
            int access = effects.arguments() & (onlyRead ? MemoryEffects.READ : MemoryEffects.READ_WRITE);
            for (Lane lane : operands.get(i)) {
                if (lane.object() != null) {
                    trace.undefinedIf(trace.claims.forbidAccess(lane, access, trace));
                }
                if (!isArgument || !isUncaptured(instruction, i)) {
                    trace.capture(lane);
                }
            }
        }
    }

    private static boolean isUncaptured(Instruction call, int argument) {
        Attribute none = Attribute.of(Attr.CAPTURES, "none");
        Function callee = call.calledFunction();
        return none.equals(call.callSite().attributes().parameter(argument).get(Attr.CAPTURES))
                || (callee != null
                        && none.equals(callee.attributes().parameter(argument).get(Attr.CAPTURES)));
    }

    /** A call that is marked {@code tail} does not access its caller's allocas. */
    private void requireNoAlloca(Instruction call, List<List<Lane>> operands) {
        for (int i = 0; i < call.argumentCount(); i++) {
            if (call.operand(i).type().isPointer() && !call.argumentHas(i, Attr.BYVAL)) {
                Lane pointer = operands.get(i).get(0);
                trace.undefinedIf(trace.allocations
                        .isLocal(pointer.pointee())
                        .and(pointer.poison().not()));
            }
        }
    }

    /** A call that touches no memory may be merged, moved or dropped, so it is a function of its operands. */
    private List<Lane> pure(Instruction call, String what, List<Lane> lanes) {
        Expr[] operands = lanes.stream().flatMap(lane -> lane.parts().stream()).toArray(Expr[]::new);
        lanes.forEach(trace::escape);
        if (call.intrinsic().effect() != Intrinsic.Effect.PURE && !call.callHas(Attr.SPECULATABLE)) {
            trace.undefinedIf(pool.unknown("fails " + what, Sort.BOOL, operands));
        }
        return trace.unknown(what, call.type(), operands);
    }

    private static String describe(Instruction call) {
        StringBuilder text = new StringBuilder();
        CallSite site = call.callSite();
        text.append(site.type()).append(site.callingConvention()).append(site.bundles());
        text.append(Promises.unchecked(site.attributes(), call.argumentCount()));
        Function callee = call.calledFunction();
        if (callee != null) {
            text.append(callee.name()).append(Promises.unchecked(callee.attributes(), call.argumentCount()));
        }
        for (int i = 0; i < call.operandCount(); i++) {
            Value operand = call.operand(i);
            if (operand instanceof InlineAsm asm) {
                text.append(asm.text()).append(asm.constraints());
            } else if (operand instanceof MetadataValue metadata) {
                text.append(metadata.metadata() instanceof Metadata.Text word ? word.text() : "metadata");
            } else {
                text.append(operand.type());
            }
        }
        return text.toString();
    }

    /** A volatile or atomic access, or a fence. Other threads may see and change all that they can reach. */
    List<Lane> access(Instruction access, List<List<Lane>> operands) {
        String what = access.opcode() + " " + access.flags() + access.atomicity() + access.alignment();
        checkClaims(access, MemoryEffects.ANY, operands);
        boolean alone = access.atomicity().ordering() == Ordering.NOT_ATOMIC;
        MemoryEffects effects = alone ? MemoryEffects.NONE : MemoryEffects.ANY;
        List<Lane> lanes = operands.stream().flatMap(List::stream).toList();
        return record(what + access.type(), lanes, access.type(), effects, false);
    }

    /** A landing pad. What it catches and receives is up to the personality routine. */
    List<Lane> land(Instruction pad, List<List<Lane>> clauses) {
        List<Lane> lanes = clauses.stream().flatMap(List::stream).toList();
        String shape = clauses.stream().map(clause -> " " + clause.size()).collect(Collectors.joining());
        return record("landing " + pad.flags() + shape, lanes, pad.type(), MemoryEffects.NONE, false);
    }

    private List<Lane> record(String what, List<Lane> operands, Type type, MemoryEffects effects, boolean mayUnwind) {
        Expr time = trace.clock;
        int reachable = effects.arguments() | effects.other();
        operands.forEach(trace::escape);
        int writes = (reachable & MemoryEffects.READ) != 0 || mayUnwind ? trace.memory.writeCount() : Event.BLIND;
        List<Lane> result = trace.unknown("result", type, time);
        trace.events.add(new Event(trace.reached(), time, what, operands, writes, trace.escapes(), result));
        trace.clock = time.add(trace.path.toBits(time.width()));
        if ((reachable & MemoryEffects.WRITE) != 0) {
            List<Expr> arguments =
                    operands.stream().map(Lane::object).filter(Objects::nonNull).toList();
            boolean anywhere = (effects.other() & MemoryEffects.WRITE) != 0;
            trace.memory.apply(new Clobber(trace.memory, time, trace.escapes(), anywhere ? null : arguments));
        }
        return result;
    }
}
