package dev.irmill.opt.vector;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.vector.Bundle.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Grows bundles from a seed toward its operands, as far as the lanes do alike, and says what that would save.
 *
 * <p>Each bundle's vector goes where its last scalar stands. Its operands' vectors are then before it by themselves,
 * so nothing has to be scheduled: only accesses move, and only down.
 */
final class BundleTree {
    static final int IMPOSSIBLE = Integer.MIN_VALUE;

    private static final int MAX_DEPTH = 14;
    private static final int MAX_BUNDLES = 120;
    private static final int MAX_PHI_ENTRIES = 4;
    private static final int LOOKAHEAD = 2;

    /** Each level of loops counts for four, up to this many. */
    private static final int MAX_LEVELS = 4;

    private record Edge(Value user, Value used) {}

    private final BlockOrder order;
    private final Costs costs;
    private final PassContext context;
    private final List<Bundle> bundles = new ArrayList<>();
    private final Map<Set<Value>, Bundle> byLanes = new HashMap<>();

    /** The scalars, other than loads, that a vector takes the place of. */
    private final Set<Value> replaced = new HashSet<>();

    private final Set<Value> gathered = new HashSet<>();

    /** The uses that vectors take over. */
    private final Set<Edge> edges = new HashSet<>();

    private final Map<Value, Integer> usesTaken = new HashMap<>();
    private int spent;

    BundleTree(BlockOrder order, Costs costs, PassContext context) {
        this.order = order;
        this.costs = costs;
        this.context = context;
    }

    List<Bundle> bundles() {
        return bundles;
    }

    /** How much an instruction in this block counts. */
    int weight(Block block) {
        return weight(context.loops().depth(block));
    }

    private static int weight(int depth) {
        return 1 << (2 * Math.min(depth, MAX_LEVELS));
    }

    /** The bundle of some operands, one for each user, which is wanted in this block. */
    Bundle grow(List<Value> lanes, List<? extends Value> users, Block place, int depth) {
        Set<Value> distinct = new HashSet<>(lanes);
        Bundle known = distinct.size() == lanes.size() ? byLanes.get(distinct) : null;
        Bundle bundle = known != null ? reordered(known, lanes, place) : null;
        if (bundle == null
                && distinct.size() == lanes.size()
                && depth < MAX_DEPTH
                && bundles.size() < MAX_BUNDLES
                && order.areTogether(lanes)) {
            bundle = add(lanes, depth);
        }
        if (bundle == null) {
            return gather(lanes, place);
        }
        for (int i = 0; i < lanes.size(); i++) {
            edges.add(new Edge(users.get(i), lanes.get(i)));
            usesTaken.merge(lanes.get(i), 1, Integer::sum);
        }
        return bundle;
    }

    /** Starts from scalars that keep their uses. Returns whether they make a bundle. */
    boolean plant(List<Value> lanes) {
        return add(lanes, 0) != null;
    }

    private @Nullable Bundle add(List<Value> lanes, int depth) {
        Bundle bundle = start(lanes);
        if (bundle != null) {
            bundles.add(bundle);
            byLanes.put(new HashSet<>(lanes), bundle);
            growOperands(bundle, depth);
        }
        return bundle;
    }

    private Bundle reordered(Bundle known, List<Value> lanes, Block place) {
        if (known.lanes.equals(lanes)) {
            return known;
        }
        Bundle shuffle = new Bundle(
                Kind.SHUFFLE,
                lanes,
                lanes.stream().mapToInt(known.lanes::indexOf).toArray());
        shuffle.operands.add(known);
        spent += weight(place) * costs.permutation(lanes.get(0).type(), lanes.size());
        return shuffle;
    }

    private Bundle gather(List<Value> lanes, Block place) {
        gathered.addAll(lanes);
        int depth = context.loops().depth(place);
        Loop loop = context.loops().loopOf(place);
        if (loop != null
                && lanes.stream()
                        .noneMatch(lane -> lane instanceof Instruction at
                                && context.loops().contains(loop, at.block()))) {
            depth--;
        }
        Type lane = lanes.get(0).type();
        int variables = (int)
                lanes.stream().filter(value -> !(value instanceof Constant)).count();
        int inserted = Lanes.isSplat(lanes)
                ? Math.min(variables, 1)
                : lane.isFloat() && variables == lanes.size() ? variables - 1 : variables;
        spent += weight(depth) * (costs.insertion(lane, inserted) + (lane.isInt(1) ? lanes.size() : 0));
        return new Bundle(Kind.GATHER, lanes);
    }

    private @Nullable Bundle start(List<Value> lanes) {
        Instruction first = (Instruction) lanes.get(0);
        if (first.is(Opcode.LOAD)) {
            return loads(lanes);
        }
        boolean phis = first.is(Opcode.PHI)
                && isPlainJoin(first.block())
                && !first.type().isInt(1);
        boolean operations = Lanes.canWiden(first);
        for (Value lane : lanes) {
            if (replaced.contains(lane)
                    || !(phis ? lane.is(Opcode.PHI) : operations && isAlike(first, (Instruction) lane))) {
                return null;
            }
        }
        replaced.addAll(lanes);
        return new Bundle(phis ? Kind.PHI : Kind.OPERATION, lanes);
    }

    private static boolean isPlainJoin(Block block) {
        List<Block> sources = block.predecessors();
        return sources.size() <= MAX_PHI_ENTRIES
                && new HashSet<>(sources).size() == sources.size()
                && sources.stream()
                        .allMatch(source -> source.terminator().is(Opcode.BR)
                                || source.terminator().is(Opcode.COND_BR));
    }

    private static boolean isAlike(Instruction one, Instruction other) {
        if (one.opcode() != other.opcode()) {
            Set<Opcode> both = EnumSet.of(one.opcode(), other.opcode());
            return both.equals(EnumSet.of(Opcode.ADD, Opcode.SUB)) || both.equals(EnumSet.of(Opcode.FADD, Opcode.FSUB));
        }
        if (!one.isSameOperation(other)
                || one.operand(0).type() != other.operand(0).type()) {
            return false;
        }
        return IntStream.range(Lanes.inputs(one), one.operandCount()).allMatch(i -> one.operand(i) == other.operand(i));
    }

    private @Nullable Bundle loads(List<Value> lanes) {
        Type type = lanes.get(0).type();
        if (!Lanes.isLaneInMemory(type)
                || !lanes.stream().allMatch(lane -> lane.is(Opcode.LOAD) && ((Instruction) lane).isSimpleAccess())) {
            return null;
        }
        List<Pointers.Displaced> addresses = lanes.stream().map(this::addressOf).toList();
        long lowest =
                addresses.stream().mapToLong(Pointers.Displaced::offset).min().orElseThrow();
        long size = context.layout().storeSize(type);
        int[] sources = new int[lanes.size()];
        BitSet taken = new BitSet();
        for (int i = 0; i < sources.length; i++) {
            long distance = addresses.get(i).offset() - lowest;
            if (addresses.get(i).base() != addresses.get(0).base()
                    || distance < 0
                    || distance % size != 0
                    || distance / size >= sources.length) {
                return null;
            }
            sources[i] = (int) (distance / size);
            taken.set(sources[i]);
        }
        return taken.cardinality() == sources.length && order.maySink(lanes)
                ? new Bundle(Kind.LOAD, lanes, sources)
                : null;
    }

    private Pointers.Displaced addressOf(Value load) {
        return Pointers.strip(((Instruction) load).pointer(), context.layout());
    }

    private void growOperands(Bundle bundle, int depth) {
        Instruction first = bundle.lane(0);
        if (bundle.kind == Kind.PHI) {
            for (Block source : first.block().predecessors()) {
                List<Value> entries = bundle.lanes.stream()
                        .map(phi -> ((Instruction) phi).incomingValue(source))
                        .toList();
                bundle.operands.add(grow(entries, bundle.lanes, source, depth + 1));
            }
        } else if (bundle.kind == Kind.OPERATION) {
            for (List<Value> column : columns(bundle)) {
                bundle.operands.add(grow(column, bundle.lanes, first.block(), depth + 1));
            }
        }
    }

    /** The operands by position. Those that may change places are put under their likes in the lane before. */
    private List<List<Value>> columns(Bundle bundle) {
        List<List<Value>> columns = new ArrayList<>();
        for (int i = 0; i < Lanes.inputs(bundle.lane(0)); i++) {
            int operand = i;
            columns.add(bundle.lanes.stream()
                    .map(lane -> ((Instruction) lane).operand(operand))
                    .collect(Collectors.toCollection(ArrayList::new)));
        }
        for (int i = 1; i < bundle.lanes.size(); i++) {
            if (bundle.lane(i).opcode().isCommutative()
                    || bundle.lane(i).intrinsic().has(IntrinsicTrait.COMMUTES)) {
                List<Value> left = columns.get(0);
                List<Value> right = columns.get(1);
                int straight = likeness(left.get(i - 1), left.get(i), 0) + likeness(right.get(i - 1), right.get(i), 0);
                int crossed = likeness(left.get(i - 1), right.get(i), 0) + likeness(right.get(i - 1), left.get(i), 0);
                if (crossed > straight) {
                    left.set(i, right.set(i, left.get(i)));
                }
            }
        }
        return columns;
    }

    private int likeness(Value one, Value other, int depth) {
        if (one == other || (one instanceof Constant && other instanceof Constant)) {
            return 2;
        }
        if (!(one instanceof Instruction first) || !other.is(first.opcode())) {
            return 0;
        }
        if (first.is(Opcode.LOAD)) {
            Pointers.Displaced here = addressOf(one);
            Pointers.Displaced there = addressOf(other);
            boolean neighbours = Math.abs(there.offset() - here.offset()) * Byte.SIZE
                    == one.type().scalarBits();
            if (here.base() != there.base()) {
                return 0;
            }
            return neighbours ? 4 : 1;
        }
        boolean deeper = depth < LOOKAHEAD && first.opcode().isPure();
        return 1 + (deeper ? likeness(first.operand(0), ((Instruction) other).operand(0), depth + 1) : 0);
    }

    /** Whether the tree reaches any of these, as it can round a loop. */
    boolean involvesAny(List<Instruction> scalars) {
        return scalars.stream().anyMatch(scalar -> replaced.contains(scalar) || gathered.contains(scalar));
    }

    /** Whether a scalar has a use that no vector takes over. */
    boolean isUsedElsewhere(Instruction scalar) {
        return scalar.useCount() > usesTaken.getOrDefault(scalar, 0);
    }

    /** The cost of the scalars that go, less that of the vectors; or {@link #IMPOSSIBLE}. */
    int saving() {
        int saving = -spent;
        Set<Value> counted = new HashSet<>();
        for (Bundle bundle : bundles) {
            int own = -vectorCost(bundle);
            for (Value lane : bundle.lanes) {
                Instruction scalar = (Instruction) lane;
                boolean elsewhere = isUsedElsewhere(scalar);
                if (bundle.kind == Kind.LOAD) {
                    own += !elsewhere && counted.add(scalar) ? 1 : 0;
                } else if (elsewhere
                        && bundle.kind == Kind.OPERATION
                        && isUsedEarly(scalar, order.last(bundle.lanes))) {
                    return IMPOSSIBLE;
                } else {
                    own += costs.scalar(scalar) - (elsewhere ? 1 : 0);
                }
            }
            saving += weight(bundle.lane(0).block()) * own;
        }
        return saving;
    }

    private int vectorCost(Bundle bundle) {
        Instruction first = bundle.lane(0);
        int length = bundle.lanes.size();
        Type lane = first.opcode().isCompare() ? first.operand(0).type() : first.type();
        return switch (bundle.kind) {
            case LOAD -> costs.registers(lane, length) + (bundle.isInOrder() ? 0 : costs.permutation(lane, length));
            case OPERATION -> {
                boolean same = bundle.operands.size() > 1 && Lanes.isSplat(bundle.operands.get(1).lanes);
                int once = costs.vector(first, lane, length, same);
                yield bundle.alternate() == null ? once : 2 * once + costs.selection() * costs.registers(lane, length);
            }
            default -> 0;
        };
    }

    /** Whether a scalar is wanted as such before its vector is there. */
    private boolean isUsedEarly(Instruction scalar, Instruction end) {
        for (Instruction at = scalar; at != end; ) {
            at = Objects.requireNonNull(at.next());
            for (int i = 0; i < at.operandCount(); i++) {
                if (at.operand(i) == scalar && (gathered.contains(scalar) || !edges.contains(new Edge(at, scalar)))) {
                    return true;
                }
            }
        }
        return false;
    }
}
