package dev.irmill.opt.vector;

import dev.irmill.ir.Block;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.opt.loop.Walk;
import dev.irmill.opt.memory.AliasAnalysis;
import dev.irmill.opt.memory.Dereferenceable;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.recurrence.Affine;
import dev.irmill.opt.recurrence.Evolution;
import dev.irmill.opt.recurrence.Evolution.Assumption;
import dev.irmill.opt.recurrence.LoopBody;
import dev.irmill.opt.recurrence.Sum;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether a counted innermost loop can run on vectors, and what each of its parts then becomes. */
final class LoopPlan {
    private static final int MAX_ACCESSES = 96;

    final LoopBody body;
    final Sum backEdges;

    /** All but the header's phis and the latch's branch, in an order that every path keeps. */
    final List<Instruction> instructions = new ArrayList<>();

    final Map<Instruction, Affine> counters = new LinkedHashMap<>();
    final List<Reduction> reductions = new ArrayList<>();

    /** The phis that only hand on a value of the iteration before. */
    final List<Instruction> delays = new ArrayList<>();

    /** The affine values that are used after the loop. */
    final Map<Value, Affine> results = new HashMap<>();

    /** What is needed as a vector. Addresses and the loop's own test mostly are not. */
    final Set<Instruction> widened = new HashSet<>();

    /** Each must be zero, which makes an unknown stride that of a dense array. */
    final Set<Sum> unitSteps = new LinkedHashSet<>();

    final Map<Instruction, Transfer> transfers = new LinkedHashMap<>();

    private final Evolution evolution;
    private final PassContext context;
    private final Costs costs;
    private final List<Assumption> assumed = new ArrayList<>();
    private final Dependences dependences;

    LoopPlan(Evolution evolution, Sum backEdges, Costs costs, PassContext context) {
        this.body = evolution.body();
        this.backEdges = backEdges;
        this.evolution = evolution;
        this.context = context;
        this.costs = costs;
        this.dependences = new Dependences(transfers);
    }

    /** Completes the plan, or else says why there can be none. */
    @Nullable
    Obstacle complete() {
        Obstacle obstacle = listInstructions();
        obstacle = obstacle != null ? obstacle : classifyPhis();
        obstacle = obstacle != null ? obstacle : planMemory();
        return obstacle != null ? obstacle : markWidened();
    }

    Dependences dependences() {
        return dependences;
    }

    Set<Assumption> assumptions() {
        return new LinkedHashSet<>(assumed);
    }

    int testCount() {
        return dependences.testCount() + unitSteps.size() + assumptions().size();
    }

    boolean leavesOne() {
        return transfers.values().stream().anyMatch(Transfer::overruns);
    }

    private @Nullable Obstacle listInstructions() {
        for (Block block : body.blocks()) {
            boolean conditional = !body.runsEachIteration(block);
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (at.is(Opcode.SWITCH)) {
                    return Obstacle.SHAPE;
                }
                if (body.isHeaderPhi(at) || at == body.latch().terminator() || at.intrinsic() == Intrinsic.ASSUME) {
                    continue;
                }
                boolean access = at.is(Opcode.LOAD) || at.is(Opcode.STORE);
                if (!access && !at.isTerminator() && !at.is(Opcode.PHI)) {
                    if (!at.opcode().isPure() && at.intrinsic().effect() != Intrinsic.Effect.PURE) {
                        return Obstacle.CALL;
                    }
                    if (conditional && !Effects.isSpeculatable(at)) {
                        return Obstacle.CONDITIONAL;
                    }
                }
                instructions.add(at);
            }
        }
        return null;
    }

    private @Nullable Obstacle classifyPhis() {
        for (Instruction phi : body.header().phis()) {
            Affine counter = evolution.of(phi);
            Reduction reduction =
                    counter != null || !Lanes.isLane(phi.type()) ? null : Reduction.of(phi, instructions, body);
            if (counter != null) {
                counters.put(phi, counter);
            } else if (reduction != null) {
                reductions.add(reduction);
            } else if (isDelay(phi)) {
                delays.add(phi);
            } else {
                return Obstacle.CARRIED;
            }
        }
        return reductions.stream().allMatch(Reduction::mayReorder) ? null : Obstacle.ORDERED;
    }

    /** Its lanes are those of the next value, moved up by one. So that must be there before the phi's first use. */
    private boolean isDelay(Instruction phi) {
        Value next = phi.incomingValue(body.latch());
        for (Instruction at : instructions) {
            for (int i = 0; i < at.operandCount(); i++) {
                if (at.operand(i) == phi) {
                    return false;
                }
            }
            if (at == next) {
                return Lanes.isLane(phi.type());
            }
        }
        return false;
    }

    private @Nullable Obstacle planMemory() {
        if (body.accesses().size() > MAX_ACCESSES) {
            return Obstacle.CHECKS;
        }
        Evolution assuming = evolution.assuming(assumed);
        List<Walk> walks = new ArrayList<>();
        for (Instruction access : body.accesses()) {
            Walk walk = Walk.of(access, assuming, context);
            if (walk != null
                    && Lanes.isMovable(access.accessType())
                    && access.pointer().type() == access.type().types().ptr()) {
                walks.add(withUnitStep(walk));
            } else if (access.intrinsic() != Intrinsic.ASSUME) {
                return walk == null ? Obstacle.CALL : Obstacle.OPERATION;
            }
        }
        Set<Walk> masked = new HashSet<>();
        for (Walk walk : walks) {
            if (walk.isStore() && Math.abs(walk.stride()) < walk.size()) {
                return Obstacle.SCATTERED;
            }
            if (!body.runsEachIteration(walk.access().block()) && !mayAlwaysLoad(walk, walks)) {
                if (Transfer.kindOf(walk) != Transfer.Kind.DENSE
                        || !costs.canMask(walk.access().accessType())) {
                    return Obstacle.CONDITIONAL;
                }
                masked.add(walk);
            }
        }
        transfers.putAll(Transfer.plan(walks, masked, body));
        return dependences.examine(walks, context.get(AliasAnalysis.ANALYSIS));
    }

    /** A routine that takes a stride, as those of BLAS do, is mostly called with 1. */
    private Walk withUnitStep(Walk walk) {
        Affine address = walk.address();
        List<Sum.Term> terms = address == null ? List.of() : address.step().terms();
        if (address == null
                || terms.size() != 1
                || terms.get(0).factor() != walk.size()
                || address.step().constant() != 0) {
            return walk;
        }
        unitSteps.add(address.step().plus(-walk.size()));
        Affine dense = new Affine(
                address.base(), address.start(), Sum.of(address.step().type(), walk.size()));
        return new Walk(walk.access(), dense, walk.size(), walk.region());
    }

    /** Whether a conditional access is a load of what is there in any case. */
    private boolean mayAlwaysLoad(Walk walk, List<Walk> walks) {
        Instruction load = walk.access();
        Affine address = walk.address();
        if (walk.isStore() || address == null) {
            return false;
        }
        for (Walk other : walks) {
            if (address.equals(other.address())
                    && other.size() >= walk.size()
                    && other.access().alignment() >= load.alignment()
                    && body.runsEachIteration(other.access().block())) {
                return true;
            }
        }
        int trips = evolution.constantTrips();
        boolean bounded =
                address.isInvariant() || (trips > 0 && walk.stride() != 0 && walk.stride() == (int) walk.stride());
        return bounded
                && address.start().isConstant()
                && walk.stride() % load.alignment() == 0
                && isThere(walk, walk.offset())
                && isThere(walk, walk.offset() + walk.stride() * (trips - 1));
    }

    private boolean isThere(Walk walk, long offset) {
        Value base =
                Objects.requireNonNull(Objects.requireNonNull(walk.address()).base());
        Instruction load = walk.access();
        return Dereferenceable.canLoad(base, offset, load.type(), load.alignment(), context.layout());
    }

    private @Nullable Obstacle markWidened() {
        for (Instruction value : body.usedOutside()) {
            Affine affine = evolution.of(value);
            if (affine != null) {
                results.put(value, affine);
            } else if (reductions.stream().anyMatch(sum -> sum.chain().contains(value) && sum.result() != value)) {
                return Obstacle.CARRIED;
            } else {
                need(value);
            }
        }
        reductions.forEach(reduction -> need(reduction.result()));
        delays.forEach(phi -> need(phi.incomingValue(body.latch())));
        for (int i = instructions.size() - 1; i >= 0; i--) {
            if (!markOperands(instructions.get(i))) {
                return Obstacle.OPERATION;
            }
        }
        return counters.keySet().stream().allMatch(phi -> !widened.contains(phi) || Lanes.isLane(phi.type()))
                ? null
                : Obstacle.OPERATION;
    }

    /** Returns false if the instruction is needed as a vector, and cannot be one. */
    private boolean markOperands(Instruction at) {
        if (at.is(Opcode.STORE) || at.is(Opcode.COND_BR)) {
            need(at.operand(0));
        } else if (at.is(Opcode.LOAD)) {
            if (Objects.requireNonNull(transfers.get(at)).kind() == Transfer.Kind.GATHERED) {
                needIndices(at.pointer());
            }
        } else if (widened.contains(at)) {
            for (int i = 0; i < Lanes.inputs(at); i++) {
                need(at.operand(i));
            }
            return at.is(Opcode.PHI) ? Lanes.isLane(at.type()) : Lanes.canWiden(at);
        }
        return true;
    }

    /** An address is computed lane by lane, from the lanes of its indices. */
    private void needIndices(Value pointer) {
        Value base = pointer;
        while (body.defines(base) && base instanceof Instruction gep && gep.is(Opcode.GEP)) {
            for (int i = 1; i < gep.operandCount(); i++) {
                need(gep.operand(i));
            }
            base = gep.operand(0);
        }
        need(base);
    }

    private void need(Value value) {
        if (body.defines(value)) {
            widened.add((Instruction) value);
        }
    }
}
