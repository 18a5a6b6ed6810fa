package dev.irmill.opt.vector;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some scalars that become the lanes of one vector, and how. */
final class Bundle {
    enum Kind {
        /** The scalars stay, and are put into a vector one by one. */
        GATHER,
        /** Loads of neighbours, in any order. */
        LOAD,
        /** The same operation, or additions and subtractions, on the bundles of its operands. */
        OPERATION,
        PHI,
        /** Another bundle's lanes in another order. */
        SHUFFLE
    }

    final Kind kind;
    final List<Value> lanes;
    final List<Bundle> operands = new ArrayList<>();

    /** For loads and shuffles: where each lane comes from. */
    final int[] order;

    Bundle(Kind kind, List<Value> lanes, int... order) {
        this.kind = kind;
        this.lanes = lanes;
        this.order = order;
    }

    Instruction lane(int index) {
        return (Instruction) lanes.get(index);
    }

    boolean isInOrder() {
        return IntStream.range(0, order.length).allMatch(lane -> order[lane] == lane);
    }

    /** The first lane whose opcode is not that of lane 0; null if there is none. */
    @Nullable
    Instruction alternate() {
        return lanes.stream()
                .map(Instruction.class::cast)
                .filter(lane -> lane.opcode() != lane(0).opcode())
                .findFirst()
                .orElse(null);
    }
}
