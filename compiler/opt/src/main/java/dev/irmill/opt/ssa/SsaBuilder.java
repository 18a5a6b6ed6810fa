package dev.irmill.opt.ssa;

import dev.irmill.ir.Block;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the value of a variable anywhere in a function, given the blocks that assign it, and makes the phis that this
 * takes. It serves one variable after another, at a cost that follows each one's own extent.
 *
 * <p>A phi can be needed only in the iterated dominance frontier of the assignments. Anywhere else a block starts with
 * the value that its immediate dominator ends with, so a query walks up the dominator tree to an assignment or a
 * frontier block. A phi is made only when a query arrives at it, which gives pruned SSA with no liveness analysis.
 */
public final class SsaBuilder {
    private final Dominators dominators;

    /** The frontiers, as lists chained through arrays: a block's first cell, then each cell's block and next cell. */
    private final int[] firstCell;

    private Block[] cellBlock = new Block[16];
    private int[] nextCell = new int[16];
    private int cells = 1;

    // A block's entry in each table counts only if its stamp is the current variable's, so nothing is ever cleared.
    private final int[] assignedStamp;
    private final Value[] assigned;
    private final int[] frontierStamp;
    private final int[] startStamp;
    private final Value[] startValue;

    private final Deque<Block> unexplored = new ArrayDeque<>();
    private final List<Instruction> phis = new ArrayList<>();
    private int completePhis;
    private int earlierPhis;
    private int stamp;
    private Type type;
    private @Nullable String name;

    /** The control flow must not change while the builder is in use. */
    public SsaBuilder(Dominators dominators) {
        this.dominators = dominators;
        int size = dominators.function().blockCount();
        firstCell = new int[size];
        assignedStamp = new int[size];
        assigned = new Value[size];
        frontierStamp = new int[size];
        startStamp = new int[size];
        startValue = new Value[size];
        type = dominators.function().types().voidType();
        for (Block block : dominators.reversePostOrder()) {
            if (block.predecessorCount() > 1) {
                addToFrontiers(block);
            }
        }
    }

    private void addToFrontiers(Block join) {
        Block stop = dominators.idom(join);
        for (int i = 0; i < join.predecessorCount(); i++) {
            Block runner = dominators.isReachable(join.predecessor(i)) ? join.predecessor(i) : null;
            while (runner != null && runner != stop && cellBlock[firstCell[runner.id()]] != join) {
                if (cells == nextCell.length) {
                    nextCell = Arrays.copyOf(nextCell, cells * 2);
                    cellBlock = Arrays.copyOf(cellBlock, cells * 2);
                }
                cellBlock[cells] = join;
                nextCell[cells] = firstCell[runner.id()];
                firstCell[runner.id()] = cells++;
                runner = dominators.idom(runner);
            }
        }
    }

    /** Starts on another variable, which is undef until it is assigned. */
    public void begin(Type variableType, @Nullable String variableName) {
        stamp++;
        earlierPhis = phis.size();
        type = variableType;
        name = variableName;
        unexplored.clear();
    }

    /** Says what the variable holds at the end of a block. All assignments come before the first query. */
    public void assign(Block block, Value value) {
        if (assignedStamp[block.id()] != stamp) {
            assignedStamp[block.id()] = stamp;
            unexplored.push(block);
        }
        assigned[block.id()] = value;
    }

    public Value valueAtStart(Block block) {
        markFrontiers();
        Value value = find(block);
        while (completePhis < phis.size()) {
            Instruction phi = phis.get(completePhis++);
            Block join = phi.block();
            for (int i = 0; i < join.predecessorCount(); i++) {
                Block source = join.predecessor(i);
                phi.addIncoming(isAssigned(source) ? assigned[source.id()] : find(source), source);
            }
        }
        return value.resolve();
    }

    public Value valueAtEnd(Block block) {
        return isAssigned(block) ? assigned[block.id()].resolve() : valueAtStart(block);
    }

    /** As {@link #valueAtStart}, but null where that would have to make a phi. It changes no later answer. */
    public @Nullable Value existingValueAtStart(Block block) {
        markFrontiers();
        for (Block at = dominators.isReachable(block) ? block : null; at != null; at = dominators.idom(at)) {
            if (frontierStamp[at.id()] == stamp && startStamp[at.id()] != stamp) {
                return null;
            }
            Value value = startOf(at);
            if (value != null) {
                return value.resolve();
            }
        }
        return null;
    }

    /** Those that were made for the present variable. */
    public List<Instruction> newPhis() {
        return phis.subList(earlierPhis, phis.size());
    }

    private void markFrontiers() {
        while (!unexplored.isEmpty()) {
            markFrontier(unexplored.pop());
        }
    }

    private boolean isAssigned(Block block) {
        return assignedStamp[block.id()] == stamp;
    }

    private void markFrontier(Block block) {
        for (int cell = firstCell[block.id()]; cell != 0; cell = nextCell[cell]) {
            Block join = cellBlock[cell];
            if (frontierStamp[join.id()] != stamp) {
                frontierStamp[join.id()] = stamp;
                if (!isAssigned(join)) {
                    unexplored.push(join);
                }
            }
        }
    }

    private Value find(Block block) {
        if (!dominators.isReachable(block)) {
            return type.poison();
        }
        Block top = block;
        Value value = startOf(top);
        while (value == null) {
            top = Objects.requireNonNull(dominators.idom(top));
            value = startOf(top);
        }
        for (Block at = block; at != null; at = at == top ? null : dominators.idom(at)) {
            startStamp[at.id()] = stamp;
            startValue[at.id()] = value;
        }
        return value;
    }

    /** The value at a block's start; null if it is whatever the immediate dominator starts with. */
    private @Nullable Value startOf(Block block) {
        if (startStamp[block.id()] == stamp) {
            return startValue[block.id()];
        }
        if (frontierStamp[block.id()] == stamp) {
            Instruction phi = block.prepend(Instructions.phi(type));
            phi.setName(name);
            phis.add(phi);
            return phi;
        }
        Block above = dominators.idom(block);
        if (above == null) {
            return type.undef();
        }
        return isAssigned(above) ? assigned[above.id()] : null;
    }

    /** Removes the phis that turned out to merge one value. Call it after the last variable. */
    public void finish() {
        boolean changed = true;
        for (int round = 0; changed && round < 4; round++) {
            changed = false;
            for (int i = phis.size() - 1; i >= 0; i--) {
                changed |= !phis.get(i).isErased() && Phis.removeIfTrivial(phis.get(i));
            }
        }
    }
}
