package dev.irmill.opt.vector;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import java.util.List;
import java.util.stream.Stream;

/** Chooses how many lanes a planned loop gets. */
final class LoopCosts {
    /** The step, test and branch of any loop. */
    private static final int OVERHEAD = 2;

    /** What a branch within the loop costs on average, with its mispredictions. */
    private static final int BRANCH = 3;

    private static final int TEST = 4;
    private static final int USUAL_TRIPS = 64;

    /** No value may take more registers than this, or they would run out. */
    private static final int MAX_REGISTERS = 4;

    /** A loop up to this cost does two registers' worth at once, which hides the latency of one. */
    private static final int SMALL = 24;

    /** More lanes leave more to the remainder, so they must save at least a tenth. */
    private static final double WORTHWHILE = 0.9;

    private final LoopPlan plan;
    private final NarrowLanes narrow;
    private final Costs costs;

    /** 0 if that is not known. */
    private final int trips;

    LoopCosts(LoopPlan plan, NarrowLanes narrow, Costs costs, int trips) {
        this.plan = plan;
        this.narrow = narrow;
        this.costs = costs;
        this.trips = trips;
    }

    /**
     * The best number of lanes, a power of two; 1 to stay scalar.
     *
     * @param forced whether scalar code is out of the question
     * @param exact whether there must be no remainder
     */
    int choose(boolean forced, boolean exact) {
        List<Type> types = laneTypes();
        int filling = types.stream()
                .mapToInt(lane -> costs.bitsFor(lane) / Lanes.bits(lane))
                .max()
                .orElse(1);
        int best = 1;
        double least = forced ? Double.MAX_VALUE : total(1);
        for (int lanes = 2;
                lanes <= filling && mayHave(lanes, exact) && mostRegisters(types, lanes) <= MAX_REGISTERS;
                lanes *= 2) {
            if (total(lanes) < least * WORTHWHILE) {
                best = lanes;
                least = total(lanes);
            }
        }
        boolean doubles = best > 1 && !exact && mostRegisters(types, 2 * best) == 2 && iteration(best) <= SMALL;
        return doubles && mayHave(2 * best, trips > 0 && trips < USUAL_TRIPS) ? 2 * best : best;
    }

    private boolean mayHave(int lanes, boolean exact) {
        return lanes <= plan.dependences().maxLanes
                && (exact ? trips > 0 && trips % lanes == 0 : trips == 0 || lanes <= trips);
    }

    private List<Type> laneTypes() {
        Stream<Type> computed = plan.widened.stream().map(narrow::laneOf);
        return Stream.concat(computed, plan.transfers.values().stream().map(Transfer::lane))
                .filter(lane -> !lane.isInt(1))
                .distinct()
                .toList();
    }

    private int mostRegisters(List<Type> types, int lanes) {
        return types.stream()
                .mapToInt(lane -> costs.registers(lane, lanes))
                .max()
                .orElse(1);
    }

    private double total(int lanes) {
        int all = trips == 0 ? USUAL_TRIPS : trips;
        if (lanes == 1) {
            return (double) all * scalarIteration();
        }
        int rounds = (trips > 0 && plan.leavesOne() ? all - 1 : all) / lanes;
        double once = TEST * plan.testCount();
        for (Reduction reduction : plan.reductions) {
            once += costs.reduction(reduction.phi().type(), lanes);
        }
        return once + (double) rounds * iteration(lanes) + (double) (all - rounds * lanes) * scalarIteration();
    }

    /** Scalar code can be unrolled, so its overhead counts for half. */
    private int scalarIteration() {
        int cost = OVERHEAD / 2;
        for (Instruction at : plan.instructions) {
            if (at.is(Opcode.COND_BR)) {
                cost += BRANCH;
            } else if (plan.widened.contains(at) || plan.transfers.containsKey(at)) {
                cost += costs.scalar(at);
            }
        }
        return cost;
    }

    private int iteration(int lanes) {
        int cost = OVERHEAD;
        for (Instruction phi : plan.body.header().phis()) {
            if (plan.delays.contains(phi)) {
                cost += 2 * costs.registers(phi.type(), lanes);
            } else if (plan.counters.containsKey(phi) && plan.widened.contains(phi)) {
                cost += costs.registers(phi.type(), lanes);
            }
        }
        for (Instruction at : plan.instructions) {
            Transfer transfer = plan.transfers.get(at);
            if (transfer != null) {
                cost += transfer.place() == at ? transfer.cost(lanes, costs) : 0;
            } else if (at.is(Opcode.COND_BR)) {
                cost++;
            } else if (plan.widened.contains(at)) {
                cost += operation(at, lanes);
            }
        }
        return cost;
    }

    private int operation(Instruction at, int lanes) {
        int cost = 0;
        for (int i = 0; i < Lanes.inputs(at); i++) {
            if (narrow.contains(at.operand(i))) {
                cost += costs.resizing(
                        narrow.laneOf(at.operand(i)),
                        narrow.inputOf(at, i),
                        lanes,
                        narrow.mayBeNegative(at.operand(i)));
            }
        }
        Type lane = at.opcode().isCompare() ? narrow.inputOf(at, 0) : narrow.laneOf(at);
        if (at.is(Opcode.PHI)) {
            return cost + (at.operandCount() - 1) * costs.selection() * costs.registers(lane, lanes);
        }
        if (at.is(Opcode.TRUNC)) {
            return cost + costs.resizing(narrow.inputOf(at, 0), lane, lanes, false);
        }
        return cost + costs.vector(at, lane, lanes, at.operandCount() > 1 && !plan.body.defines(at.operand(1)));
    }
}
