package dev.irmill.opt.vector;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.loop.LeadingLoop;
import dev.irmill.opt.loop.LoopHints;
import dev.irmill.opt.loop.Walk;
import dev.irmill.opt.recurrence.Affine;
import dev.irmill.opt.recurrence.Expander;
import dev.irmill.opt.recurrence.LoopBody;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the vector loop of a plan, as one block: a branch in the old loop becomes masks, and a phi after it selects. */
final class LoopWriter {
    private record Form(Value value, Type lane) {}

    private final LoopPlan plan;
    private final NarrowLanes narrow;
    private final int lanes;
    private final LoopBody body;
    private final LeadingLoop loop;
    private final IrBuilder builder;
    private final TransferWriter memory;
    private final Map<Form, Value> vectors = new HashMap<>();
    private final Map<Block, Value> masks = new HashMap<>();

    /** The new loop's phi for each reduction and delay, and each counter that is needed as a vector. */
    private final Map<Instruction, Instruction> carried = new LinkedHashMap<>();

    LoopWriter(LoopPlan plan, NarrowLanes narrow, int lanes) {
        this.plan = plan;
        this.narrow = narrow;
        this.lanes = lanes;
        this.body = plan.body;
        this.loop = new LeadingLoop(body, plan.backEdges, lanes, plan.leavesOne());
        this.builder = IrBuilder.folding(body.header().function().module());
        this.memory = new TransferWriter(loop, builder, lanes);
    }

    void write() {
        Value safe = Preconditions.write(plan, lanes, loop.before());
        List<Instruction> phis = body.header().phis();
        phis.forEach(this::startPhi);
        for (Instruction at : plan.instructions) {
            builder.before(at).atEnd(loop.header());
            write(at);
        }
        carried.forEach((old, phi) -> phi.addIncoming(next(old, phi), loop.header()));
        Map<Value, Value> totals = new HashMap<>();
        for (Reduction reduction : plan.reductions) {
            Value total = reduction
                    .fold()
                    .total(
                            vector(reduction.result()),
                            firstOf(reduction.phi()),
                            loop.after().builder());
            totals.put(reduction.result(), total);
        }
        List<Value> resumed = phis.stream().map(phi -> resumed(phi, totals)).toList();
        loop.finish(
                loop.header(),
                safe,
                resumed,
                value -> last(value, totals),
                LoopHints.of(body).finished(builder.types()));
    }

    private Value firstOf(Instruction phi) {
        return phi.operand(phi.incomingBlock(0) == body.latch() ? 1 : 0);
    }

    private void startPhi(Instruction old) {
        Affine counter = plan.counters.get(old);
        if (counter != null && !plan.widened.contains(old)) {
            return;
        }
        IrBuilder before = loop.before().builder();
        Value first = firstOf(old);
        Reduction reduction = plan.reductions.stream()
                .filter(known -> known.phi() == old)
                .findAny()
                .orElse(null);
        Value start = Lanes.splat(reduction != null ? reduction.fold().start(first) : first, lanes, before);
        if (counter != null) {
            List<Value> numbers = IntStream.range(0, lanes)
                    .<Value>mapToObj(lane -> Constants.integer(old.type(), lane))
                    .toList();
            start = before.binary(
                    Opcode.ADD, start, before.binary(Opcode.MUL, steps(counter, 1), Lanes.gather(numbers, before)));
        }
        Instruction phi = loop.header().append(Instructions.phi(start.type()));
        phi.addIncoming(start, loop.setup());
        carried.put(old, phi);
        if (!plan.delays.contains(old)) {
            define(old, phi);
        }
    }

    /** The first iteration does not depend on the step, which may be poison. */
    private Value steps(Affine counter, int count) {
        IrBuilder before = loop.before().builder();
        Value step = before.unary(Opcode.FREEZE, loop.before().value(counter.step()));
        return Lanes.splat(Expander.times(before, step, count), lanes, before);
    }

    private Value next(Instruction old, Instruction phi) {
        Affine counter = plan.counters.get(old);
        return counter != null
                ? builder.binary(Opcode.ADD, phi, steps(counter, lanes))
                : vector(old.incomingValue(body.latch()));
    }

    private Value resumed(Instruction phi, Map<Value, Value> totals) {
        Affine counter = plan.counters.get(phi);
        return counter != null
                ? loop.after().valueAt(counter, loop.covered())
                : lastLane(phi.incomingValue(body.latch()), totals);
    }

    private Value last(Value value, Map<Value, Value> totals) {
        Affine affine = plan.results.get(value);
        if (affine != null) {
            return loop.after().valueAt(affine, loop.covered().plus(-1));
        }
        return body.defines(value) ? lastLane(value, totals) : value;
    }

    private Value lastLane(Value value, Map<Value, Value> totals) {
        Value total = totals.get(value);
        if (total != null) {
            return total;
        }
        IrBuilder after = loop.after().builder();
        return after.cast(
                Opcode.SEXT, after.extractElement(vector(value, narrow.laneOf(value)), lanes - 1), value.type());
    }

    private void define(Instruction old, Value vector) {
        vectors.put(new Form(old, vector.type().scalar()), vector);
    }

    private Value vector(Value value) {
        return vector(value, value.type());
    }

    private Value vector(Value value, Type lane) {
        Value known = vectors.get(new Form(value, lane));
        if (known == null) {
            if (body.defines(value)) {
                Value own = Objects.requireNonNull(vectors.get(new Form(value, narrow.laneOf(value))));
                known = builder.resize(own, own.type().withScalar(lane), narrow.mayBeNegative(value));
            } else {
                IrBuilder before = loop.before().builder();
                known = Lanes.splat(before.cast(Opcode.TRUNC, value, lane), lanes, before);
            }
            vectors.put(new Form(value, lane), known);
        }
        return known;
    }

    private void write(Instruction at) {
        Transfer transfer = plan.transfers.get(at);
        if (transfer != null && transfer.place() == at) {
            transfer(transfer, transfer.masked() ? maskOf(at.block()) : null);
        } else if (transfer == null && plan.widened.contains(at)) {
            define(at, at.is(Opcode.PHI) ? blend(at) : widen(at));
        }
        for (Instruction delay : plan.delays) {
            if (delay.incomingValue(body.latch()) == at) {
                Value earlier = Objects.requireNonNull(carried.get(delay));
                define(delay, Lanes.shuffle(earlier, vector(at), lanes, lane -> lanes - 1 + lane, builder));
            }
        }
    }

    private Value widen(Instruction at) {
        List<Value> inputs = new ArrayList<>();
        for (int i = 0; i < Lanes.inputs(at); i++) {
            inputs.add(vector(at.operand(i), narrow.inputOf(at, i)));
        }
        Type lane = narrow.laneOf(at);
        if (at.is(Opcode.TRUNC) || at.is(Opcode.ZEXT) || at.is(Opcode.SEXT)) {
            return builder.resize(inputs.get(0), inputs.get(0).type().withScalar(lane), at.is(Opcode.SEXT));
        }
        // A lane's own total may overflow where the whole does not.
        boolean changed = narrow.contains(at)
                || plan.reductions.stream()
                        .anyMatch(reduction -> reduction.chain().contains(at));
        return Lanes.widen(at, lane, inputs, changed ? at.flags() & Flags.FAST : at.flags(), builder);
    }

    private void transfer(Transfer transfer, @Nullable Value mask) {
        List<Instruction> accesses =
                transfer.members().stream().map(Walk::access).toList();
        Instruction first = accesses.get(0);
        if (first.is(Opcode.STORE)) {
            memory.store(
                    transfer,
                    accesses.stream().map(store -> vector(store.operand(0))).toList(),
                    mask);
        } else if (transfer.kind() == Transfer.Kind.GATHERED) {
            define(first, memory.gather(first, lane -> inLane(first.pointer(), lane)));
        } else {
            List<Value> loaded = memory.load(transfer, mask);
            for (int i = 0; i < loaded.size(); i++) {
                define(accesses.get(i), loaded.get(i));
            }
        }
    }

    private Value inLane(Value value, int lane) {
        if (!body.defines(value) || !(value instanceof Instruction gep && gep.is(Opcode.GEP))) {
            return body.defines(value) ? builder.extractElement(vector(value), lane) : value;
        }
        Instruction copy = gep.copy();
        for (int i = 0; i < copy.operandCount(); i++) {
            copy.setOperand(i, inLane(gep.operand(i), lane));
        }
        return builder.insert(copy);
    }

    private Value blend(Instruction phi) {
        Value blended = vector(phi.operand(0));
        for (int i = 1; i < phi.operandCount(); i++) {
            blended = builder.select(maskOf(phi.incomingBlock(i), phi.block()), vector(phi.operand(i)), blended);
        }
        return blended;
    }

    /** The lanes in which a block runs. */
    private Value maskOf(Block block) {
        if (body.runsEachIteration(block)) {
            return vector(builder.types().bool(true));
        }
        Value mask = masks.get(block);
        if (mask == null) {
            mask = maskOf(block.predecessor(0), block);
            for (int i = 1; i < block.predecessorCount(); i++) {
                mask = builder.binary(Opcode.OR, mask, maskOf(block.predecessor(i), block));
            }
            masks.put(block, mask);
        }
        return mask;
    }

    /** The lanes in which an edge is taken. In the others its condition may be poison, which a select keeps out. */
    private Value maskOf(Block source, Block target) {
        Instruction branch = source.terminator();
        if (!branch.is(Opcode.COND_BR) || branch.successor(0) == branch.successor(1)) {
            return maskOf(source);
        }
        Value condition = vector(branch.operand(0));
        Value taken = branch.successor(0) == target ? condition : builder.not(condition);
        return body.runsEachIteration(source)
                ? taken
                : builder.select(maskOf(source), taken, taken.type().zero());
    }
}
