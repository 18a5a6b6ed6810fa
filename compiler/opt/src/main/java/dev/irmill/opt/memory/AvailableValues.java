package dev.irmill.opt.memory;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.EvaluatingFolder;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.ssa.Phis;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a load would give from what was stored or loaded before it.
 *
 * <p>The search goes backwards over memory instructions only: through the load's block, then through predecessors,
 * until each path ends in a known value or in something that may have changed it. Where paths bring different values
 * they are joined by phis. If one predecessor alone lacks the value, the load moves there, which takes it off all other
 * paths and out of loops. A budget on each search keeps the whole linear.
 */
public final class AvailableValues {
    private static final int BUDGET = 160;

    /** How a stretch of code ends for the location that is sought. */
    private enum Outcome {
        UNTOUCHED,
        KNOWN,
        LOST
    }

    private final PassContext context;
    private final AliasAnalysis alias;
    private final IrBuilder builder;

    /** The memory instructions of each block, chained backwards: the last by block id, the previous by value id. */
    private final @Nullable Instruction[] lastAccess;

    private @Nullable Instruction[] previousAccess;

    // What the current search has found for the end of each block, if the block's stamp is the search's.
    private final int[] stamps;
    private final Outcome[] outcomes;
    private final @Nullable Instruction[] sources;
    private final @Nullable Value[] values;
    private final List<Block> visited = new ArrayList<>();
    private final List<Instruction> made = new ArrayList<>();
    private int stamp;
    private int budget;
    private @Nullable Instruction source;
    private @Nullable Instruction sought;

    public AvailableValues(PassContext context) {
        Function function = context.function();
        this.context = context;
        alias = context.get(AliasAnalysis.ANALYSIS);
        builder = new IrBuilder(function.module(), new EvaluatingFolder());
        lastAccess = new Instruction[function.blockCount()];
        previousAccess = new Instruction[function.valueCount()];
        stamps = new int[function.blockCount()];
        outcomes = new Outcome[function.blockCount()];
        sources = new Instruction[function.blockCount()];
        values = new Value[function.blockCount()];
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (!at.opcode().isPure() && (at.opcode() == Opcode.LOAD || Effects.mayWrite(at))) {
                    chain(at);
                }
            }
        }
    }

    private void chain(Instruction access) {
        if (access.id() >= previousAccess.length) {
            previousAccess = Arrays.copyOf(previousAccess, access.id() * 2);
        }
        previousAccess[access.id()] = lastAccess[access.block().id()];
        lastAccess[access.block().id()] = access;
    }

    /**
     * Whether a simple store writes what was loaded from the same place, with nothing written there since. A store of
     * another type in between counts too: it retypes the memory, and this one types it back.
     */
    public boolean isNeedless(Instruction store) {
        Location location = alias.refresh(store).untagged();
        if (!(store.operand(0) instanceof Instruction load)
                || load.opcode() != Opcode.LOAD
                || load.pointer() != store.pointer()
                || !TypeTag.areSame(load, store)) {
            return false;
        }
        budget = BUDGET;
        sought = null;
        return scan(previousAccess[store.id()], location, load.type()) == Outcome.KNOWN && source == load;
    }

    /** The value of a simple load, made from earlier ones; null if it has to stay. */
    public @Nullable Value find(Instruction load) {
        Location location = alias.refresh(load);
        if (location.size() == Location.ANYWHERE) {
            return null;
        }
        stamp++;
        sought = load;
        budget = BUDGET;
        Block block = load.block();
        Outcome outcome = scan(previousAccess[load.id()], location, load.type());
        while (outcome == Outcome.UNTOUCHED && !isLimit(block, location) && block.predecessorCount() == 1) {
            block = block.predecessor(0);
            outcome = scan(lastAccess[block.id()], location, load.type());
        }
        if (outcome == Outcome.KNOWN) {
            context.fired(Rewrite.FORWARD_LOAD);
            return extract(Objects.requireNonNull(source), load, location, load);
        }
        return outcome == Outcome.LOST || isLimit(block, location) ? null : findAtJoin(block, load, location);
    }

    /** Above the block that defines the address, the address is another, or none. */
    private boolean isLimit(Block block, Location location) {
        return block.predecessorCount() == 0
                || --budget <= 0
                || (location.base() instanceof Instruction base && base.block() == block);
    }

    private Outcome scan(@Nullable Instruction from, Location location, Type type) {
        for (Instruction at = from; at != null; at = previousAccess[at.id()]) {
            if (--budget <= 0) {
                return Outcome.LOST;
            }
            if (at.isErased() && !standsFor(at)) {
                continue;
            }
            if (provides(at, location, type)) {
                source = at;
                return Outcome.KNOWN;
            }
            if (alias.mayWrite(at, location)) {
                return Outcome.LOST;
            }
        }
        return Outcome.UNTOUCHED;
    }

    /**
     * Whether a load that has been replaced may still provide its value. In a loop, the search would otherwise go round
     * to a later load, and each load of one place would get a phi of its own.
     */
    private boolean standsFor(Instruction erased) {
        return sought != null
                && erased.opcode() == Opcode.LOAD
                && erased.resolve() != erased
                && erased.type() == sought.type()
                && erased.metadata().intersect(sought.metadata()).equals(erased.metadata());
    }

    private boolean provides(Instruction access, Location location, Type type) {
        if (access.opcode() == Opcode.CALL) {
            return access.intrinsic().isMemorySet()
                    && access.operand(1) instanceof Constant fill
                    && fill.isZero()
                    && !Effects.isVolatileMemoryIntrinsic(access)
                    && alias.locationOf(access).covers(location);
        }
        if ((access.opcode() != Opcode.LOAD && access.opcode() != Opcode.STORE) || !access.isSimpleAccess()) {
            return false;
        }
        Location other = alias.locationOf(access);
        if (!other.covers(location)) {
            return false;
        }
        Type held = access.accessType();
        if (held == type) {
            return true;
        }
        // A pointer has a provenance, which a number lacks: only zeros are both.
        if (access.opcode() == Opcode.STORE && access.operand(0) instanceof Constant stored && stored.isZero()) {
            return isPlainBits(held) && isPlainBits(type);
        }
        // Part of a wider load may be poison, which the narrower load would not have been.
        return isNumber(held) && isNumber(type) && (other.size() == location.size() || access.opcode() == Opcode.STORE);
    }

    private boolean isNumber(Type type) {
        return !type.isPointer() && isPlainBits(type);
    }

    private boolean isPlainBits(Type type) {
        DataLayout layout = context.layout();
        return (type.isInt() || type.isFloat() || (type.isPointer() && !layout.isNonIntegral(type)))
                && layout.sizeInBits(type) == layout.storeSize(type) * Byte.SIZE;
    }

    /** The load's value out of an access that covers it, computed before the given position. */
    private Value extract(Instruction access, Instruction load, Location location, Instruction position) {
        if (access.opcode() == Opcode.CALL) {
            return load.type().zero();
        }
        if (access.isErased()) {
            return access.resolve();
        }
        if (access.opcode() == Opcode.LOAD) {
            access.setMetadata(access.metadata().intersect(load.metadata()));
            alias.refresh(access);
        }
        Value whole = access.opcode() == Opcode.LOAD ? access : access.operand(0);
        Location held = alias.locationOf(access);
        builder.before(position);
        if (context.layout().storeSize(whole.type()) == location.size()) {
            return builder.reinterpret(whole, load.type());
        }
        long skipped = location.offset() - held.offset();
        long low = context.layout().isBigEndian() ? held.size() - location.size() - skipped : skipped;
        Value bits = builder.reinterpret(whole, builder.types().integer((int) held.size() * Byte.SIZE));
        Value shifted = low == 0 ? bits : builder.binary(Opcode.LSHR, bits, low * Byte.SIZE);
        Type narrow = builder.types().integer((int) location.size() * Byte.SIZE);
        return builder.reinterpret(builder.resize(shifted, narrow, false), load.type());
    }

    private @Nullable Value findAtJoin(Block join, Instruction load, Location location) {
        Block lacking = null;
        for (int i = 0; i < join.predecessorCount(); i++) {
            Block predecessor = join.predecessor(i);
            visited.clear();
            if (isKnownAtEnd(predecessor, location, load.type())) {
                continue;
            }
            if (lacking != null || !canMoveUp(load, join, predecessor)) {
                return null;
            }
            lacking = predecessor;
            // These were taken on trust while the search went round a cycle.
            for (Block doubtful : visited) {
                if (outcomes[doubtful.id()] == Outcome.UNTOUCHED) {
                    outcomes[doubtful.id()] = Outcome.LOST;
                }
            }
        }
        if (lacking != null) {
            Instruction moved = loadAtEnd(lacking, load, location);
            outcomes[lacking.id()] = Outcome.KNOWN;
            values[lacking.id()] = moved;
        }
        context.fired(lacking == null ? Rewrite.JOIN_LOADS : Rewrite.MOVE_LOAD_UP);
        return valueAtStart(join, null, load, location);
    }

    private boolean isKnownAtEnd(Block block, Location location, Type type) {
        if (stamps[block.id()] == stamp) {
            return outcomes[block.id()] != Outcome.LOST;
        }
        stamps[block.id()] = stamp;
        values[block.id()] = null;
        visited.add(block);
        Outcome outcome = scan(lastAccess[block.id()], location, type);
        if (outcome == Outcome.UNTOUCHED && isLimit(block, location)) {
            outcome = Outcome.LOST;
        }
        outcomes[block.id()] = outcome;
        sources[block.id()] = source;
        for (int i = 0; outcome == Outcome.UNTOUCHED && i < block.predecessorCount(); i++) {
            if (!isKnownAtEnd(block.predecessor(i), location, type)) {
                return false;
            }
        }
        return outcome != Outcome.LOST;
    }

    /** The load must be sure to run once the predecessor has, and moving it must not put it into a loop. */
    private boolean canMoveUp(Instruction load, Block join, Block predecessor) {
        if (load.block() != join
                || predecessor.terminator().opcode() != Opcode.BR
                || context.dominators().dominates(join, predecessor)) {
            return false;
        }
        for (Instruction at = load.previous(); at != null; at = at.previous()) {
            if (--budget <= 0 || !Effects.alwaysContinues(at)) {
                return false;
            }
        }
        return true;
    }

    private Instruction loadAtEnd(Block block, Instruction load, Location location) {
        builder.before(block.terminator());
        Instruction copy = load.copy();
        copy.setOperand(0, builder.offset(location.base(), location.offset(), 0));
        chain(builder.insert(copy));
        return copy;
    }

    private Value valueAtEnd(Block block, Instruction load, Location location) {
        Value value = values[block.id()];
        if (value == null) {
            value = outcomes[block.id()] == Outcome.KNOWN
                    ? extract(Objects.requireNonNull(sources[block.id()]), load, location, block.terminator())
                    : valueAtStart(block, block, load, location);
            values[block.id()] = value;
        }
        return value.resolve();
    }

    /** The phi is noted for a block that passes the value on before its entries are sought, which ends any cycle. */
    private Value valueAtStart(Block block, @Nullable Block passingOn, Instruction load, Location location) {
        if (block.predecessorCount() == 1) {
            return valueAtEnd(block.predecessor(0), load, location);
        }
        Instruction phi = block.prepend(Instructions.phi(load.type()));
        if (passingOn != null) {
            values[passingOn.id()] = phi;
        }
        for (int i = 0; i < block.predecessorCount(); i++) {
            phi.addIncoming(valueAtEnd(block.predecessor(i), load, location), block.predecessor(i));
        }
        made.add(phi);
        Phis.removeIfTrivial(phi);
        return phi.resolve();
    }

    /** Once the load is replaced, removes the phis that were made for it and only carry its value round a loop. */
    public void tidy() {
        for (int round = 0; round < 2; round++) {
            for (Instruction phi : made) {
                if (!phi.isErased()) {
                    Phis.removeIfTrivial(phi);
                }
            }
        }
        made.clear();
    }
}
