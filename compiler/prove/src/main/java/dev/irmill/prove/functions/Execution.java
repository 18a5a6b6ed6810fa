package dev.irmill.prove.functions;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Ordering;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.ir.cfg.Loops;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.semantics.Unsupported;
import dev.irmill.prove.smt.Expr;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Executes one version of a function on unknown arguments, along all its paths at once.
 *
 * <p>Edges wait at their target until all blocks before it are done, and the target is then encoded once for all of
 * them. An edge that leads back makes its target wait again, which unrolls loops, irreducible ones too. A loop whose
 * course is known runs to its end. Any other is followed for a few rounds, and the paths that go on are {@link #beyond}.
 */
final class Execution {
    static final int MOST_ROUNDS = 4;
    private static final int MOST_BLOCKS = 2000;
    private static final int MOST_EXPRESSIONS = 200_000;

    final Function function;
    final Trace trace;

    /** The condition under which a loop goes on for longer than it was followed. */
    Expr beyond;

    private final Operations operations;
    private final ConstantLanes constants;
    private final Accesses accesses;
    private final Calls calls;
    private final Promises promises;
    private final Map<Value, List<Definition>> definitions = new HashMap<>();
    private final TreeMap<Block, List<Edge>> waiting;
    private final Map<Block, Set<Expr>> rounds = new HashMap<>();
    private final Set<Value> markedAllocas = new HashSet<>();

    /** What an instruction gave in one execution of its block. */
    private record Definition(Expr path, List<Lane> value) {}

    /** @param incoming a value for each phi of the target */
    private record Edge(Expr path, List<List<Lane>> incoming) {}

    Execution(Function function, Trace trace) {
        this.function = function;
        this.trace = trace;
        operations = new Operations(trace);
        constants = new ConstantLanes(trace, operations);
        accesses = new Accesses(trace);
        calls = new Calls(trace, operations, accesses);
        promises = new Promises(trace);
        beyond = trace.pool.truth(false);
        Map<Block, Integer> positions = new HashMap<>();
        for (Block block : new Loops(new Dominators(function)).nestedOrder()) {
            positions.put(block, positions.size());
            for (Instruction instruction : block) {
                if (instruction.is(Opcode.CALL) && instruction.intrinsic() == Intrinsic.LIFETIME_START) {
                    markedAllocas.add(instruction.operand(instruction.argumentCount() - 1));
                }
            }
        }
        waiting = new TreeMap<>(Comparator.comparing(block -> positions.getOrDefault(block, 0)));
    }

    void run(List<List<Lane>> arguments) {
        for (Argument argument : function.arguments()) {
            define(argument, promises.apply(argument.attributes(), arguments.get(argument.index()), argument.type()));
        }
        waiting.put(function.entry(), List.of(new Edge(trace.path, List.of())));
        for (int blocks = 0; !waiting.isEmpty(); blocks++) {
            Map.Entry<Block, List<Edge>> next = waiting.pollFirstEntry();
            trace.path = trace.pool.any(next.getValue().stream().map(Edge::path).toList());
            Set<Expr> conditions = rounds.computeIfAbsent(next.getKey(), unused -> new HashSet<>());
            conditions.add(trace.path);
            if (conditions.size() > MOST_ROUNDS || blocks > MOST_BLOCKS) {
                beyond = beyond.or(trace.reached());
            } else {
                execute(next.getKey(), next.getValue());
            }
        }
    }

    private void execute(Block block, List<Edge> edges) {
        List<Instruction> phis = block.phis();
        for (int i = 0; i < phis.size(); i++) {
            List<Lane> value = edges.get(0).incoming().get(i);
            for (Edge edge : edges.subList(1, edges.size())) {
                value = Lane.pick(edge.path(), edge.incoming().get(i), value);
            }
            define(phis.get(i), operations.underFlags(phis.get(i), value));
        }
        for (Instruction instruction : block) {
            if (trace.pool.size() > MOST_EXPRESSIONS) {
                throw new Unsupported("a very large function");
            }
            if (instruction.isTerminator()) {
                leave(instruction);
            } else if (!instruction.is(Opcode.PHI)) {
                define(instruction, evaluate(instruction));
            }
        }
    }

    private void define(Value local, List<Lane> value) {
        definitions.computeIfAbsent(local, unused -> new ArrayList<>()).add(new Definition(trace.path, value));
    }

    /** What the last execution of a value's block gave, on the present path. */
    private List<Lane> read(Value value) {
        if (!(value instanceof Local)) {
            return value instanceof Constant constant ? constants.of(constant) : List.of();
        }
        List<Lane> result = null;
        List<Definition> all = Objects.requireNonNull(definitions.get(value));
        int first = all.size() - 1;
        while (first > 0 && !trace.given(all.get(first).path()).isTrue()) {
            first--;
        }
        for (Definition each : all.subList(first, all.size())) {
            result = result == null ? each.value() : Lane.pick(each.path(), each.value(), result);
        }
        return trace.choices.use(Objects.requireNonNull(result));
    }

    private List<List<Lane>> operandsOf(Instruction instruction) {
        boolean skipsLast = instruction.calledFunction() != null || instruction.is(Opcode.SHUFFLE_VECTOR);
        return IntStream.range(0, instruction.operandCount() - (skipsLast ? 1 : 0))
                .mapToObj(i -> read(instruction.operand(i)))
                .toList();
    }

    private List<Lane> evaluate(Instruction instruction) {
        List<List<Lane>> operands = operandsOf(instruction);
        if (instruction.opcode().isPure()) {
            return operations.evaluate(instruction, operands);
        }
        return switch (instruction.opcode()) {
            case ALLOCA ->
                List.of(accesses.allocate(instruction, operands.get(0).get(0), markedAllocas.contains(instruction)));
            case LOAD, STORE -> access(instruction, operands);
            case FENCE, CMPXCHG, ATOMIC_RMW -> new Outside(trace).access(instruction, operands);
            case LANDING_PAD -> new Outside(trace).land(instruction, operands);
            case CALL -> {
                Outside.Result result = calls.call(instruction, operands);
                trace.undefinedIf(result.unwinds().and(trace.pool.truth(function.has(Attr.NOUNWIND))));
                trace.running =
                        trace.running.and(trace.path.and(result.unwinds()).not());
                yield calls.promised(instruction, result.value());
            }
            default -> throw new Unsupported(instruction.opcode().keyword());
        };
    }

    private List<Lane> access(Instruction access, List<List<Lane>> operands) {
        Ordering ordering = access.atomicity().ordering();
        boolean plain =
                !access.has(Flags.VOLATILE) && (ordering == Ordering.NOT_ATOMIC || ordering == Ordering.UNORDERED);
        List<Lane> answer = plain ? List.of() : new Outside(trace).access(access, operands);
        if (access.is(Opcode.STORE)) {
            accesses.store(operands.get(1).get(0), operands.get(0), access.accessType(), access.alignment());
            return List.of();
        }
        List<Lane> value = plain ? accesses.load(operands.get(0).get(0), access.type(), access.alignment()) : answer;
        return promises.apply(access.metadata(), value);
    }

    private void leave(Instruction terminator) {
        List<List<Lane>> operands = operandsOf(terminator);
        Expr always = trace.pool.truth(true);
        switch (terminator.opcode()) {
            case RET -> {
                trace.undefinedIf(trace.pool.truth(function.has(Attr.NORETURN)));
                List<Lane> result = operands.isEmpty() ? List.of() : operands.get(0);
                end(
                        "return",
                        promises.apply(
                                function.attributes().result(),
                                result,
                                function.type().result()));
            }
            case RESUME -> {
                trace.undefinedIf(trace.pool.truth(function.has(Attr.NOUNWIND)));
                end("resume", operands.get(0));
            }
            case UNREACHABLE -> trace.undefinedIf(always);
            case BR -> follow(terminator, 0, always);
            case COND_BR, SWITCH -> branch(terminator, operands);
            case INVOKE -> invoke(terminator, operands);
            default -> throw new Unsupported(terminator.opcode().keyword());
        }
    }

    private void end(String how, List<Lane> result) {
        result.forEach(trace::capture);
        Map<Expr, Expr> visible = trace.escapes();
        visible.keySet().removeIf(object -> trace.allocations.isLocal(object).isTrue());
        trace.events.add(
                new Event(trace.reached(), trace.clock, how, result, trace.memory.writeCount(), visible, List.of()));
    }

    private void branch(Instruction terminator, List<List<Lane>> operands) {
        trace.requireDefined(operands.get(0));
        Expr value = trace.choices.settle(operands.get(0)).get(0).bits();
        if (terminator.is(Opcode.COND_BR)) {
            follow(terminator, 0, value.eq(1));
            follow(terminator, 1, value.eq(1).not());
            return;
        }
        Expr other = trace.pool.truth(true);
        for (int i = 1; i < operands.size(); i++) {
            Expr matches = value.eq(operands.get(i).get(0).bits());
            follow(terminator, i, matches);
            other = other.and(matches.not());
        }
        follow(terminator, 0, other);
    }

    private void invoke(Instruction invoke, List<List<Lane>> operands) {
        Outside.Result result = calls.call(invoke, operands);
        follow(invoke, 1, result.unwinds());
        trace.path = trace.path.and(result.unwinds().not());
        define(invoke, calls.promised(invoke, result.value()));
        follow(invoke, 0, trace.pool.truth(true));
    }

    private void follow(Instruction terminator, int successor, Expr condition) {
        Expr path = trace.path.and(condition);
        if (!path.isFalse()) {
            Block target = terminator.successor(successor);
            List<List<Lane>> incoming = target.phis().stream()
                    .map(phi -> read(phi.incomingValue(terminator.block())))
                    .toList();
            waiting.computeIfAbsent(target, unused -> new ArrayList<>()).add(new Edge(path, incoming));
        }
    }
}
