package dev.irmill.opt.vector;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.scalar.DeadCode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The {@code slp-vectorizer} pass: makes vectors of straight-line code that does the same to neighbouring data. Its
 * seeds are stores to consecutive addresses, long sums or other folds, and the totals that a loop keeps side by side.
 */
public final class SlpVectorizer {
    /** The budget: how many trees may be tried for each instruction of a function, in 64ths. */
    private static final int TRIES = 16;

    private static final int MIN_BYTES = 8;
    private static final int MIN_FOLDED = 4;
    private static final int MAX_FOLDED = 64;
    private static final int MAX_FOLDED_LANES = 16;
    private static final int MAX_LOAD_DEPTH = 4;

    private record Row(Value base, Type type) {}

    private record Slot(Instruction store, long offset) {}

    /**
     * The operations of one fold, root first, and the values that they combine.
     *
     * @param users a link that uses each leaf
     */
    private record Chain(Fold fold, List<Instruction> links, List<Value> leaves, Map<Value, Instruction> users) {}

    private final PassContext context;
    private final Costs costs;
    private @Nullable BlockOrder order;
    private int tries;
    private boolean changed;

    private SlpVectorizer(PassContext context) {
        this.context = context;
        this.costs = new Costs(context.machine());
        this.tries = TRIES + context.function().instructionCount() * TRIES / Long.SIZE;
    }

    public static boolean run(Function function, PassContext context) {
        if (context.machine().vectorBits() == 0 || function.has(Attr.MINSIZE)) {
            return false;
        }
        SlpVectorizer pass = new SlpVectorizer(context);
        for (Block block : context.dominators().reversePostOrder()) {
            pass.vectorizeStores(block);
            pass.vectorizeFolds(block);
        }
        context.loops().innerFirst().forEach(loop -> pass.vectorizePhis(loop.header()));
        if (pass.changed) {
            DeadCode.run(function, context);
        }
        return pass.changed;
    }

    private BlockOrder order() {
        if (order == null) {
            order = new BlockOrder(context);
        }
        return order;
    }

    private void vectorizeStores(Block block) {
        Map<Row, List<Slot>> rows = null;
        Instruction earlier = null;
        for (Instruction at = block.first(); at != null; at = at.next()) {
            if (at.is(Opcode.STORE) && at.isSimpleAccess() && Lanes.isLaneInMemory(at.accessType())) {
                if (earlier != null && rows == null) {
                    rows = new LinkedHashMap<>();
                    file(earlier, rows);
                }
                earlier = rows == null ? at : file(at, rows);
            }
        }
        if (rows != null) {
            rows.values().forEach(this::vectorizeRow);
        }
    }

    private Instruction file(Instruction store, Map<Row, List<Slot>> rows) {
        Pointers.Displaced address = Pointers.strip(store.pointer(), context.layout());
        rows.computeIfAbsent(new Row(address.base(), store.accessType()), key -> new ArrayList<>())
                .add(new Slot(store, address.offset()));
        return store;
    }

    private void vectorizeRow(List<Slot> row) {
        row.sort(Comparator.comparingLong(Slot::offset));
        Type lane = row.get(0).store().accessType();
        int size = lane.scalarBits() / Byte.SIZE;
        for (int lanes = costs.bitsFor(lane) / lane.scalarBits(); lanes > 1 && lanes * size >= MIN_BYTES; lanes /= 2) {
            for (int start = 0; start + lanes <= row.size() && tries > 0; start++) {
                List<Slot> run = row.subList(start, start + lanes);
                if (isConsecutive(run, size)) {
                    tryStores(run.stream().<Value>map(Slot::store).toList());
                }
            }
        }
    }

    private static boolean isConsecutive(List<Slot> run, int size) {
        for (int i = 0; i < run.size(); i++) {
            if (run.get(i).store().isErased()
                    || run.get(i).offset() != run.get(0).offset() + (long) i * size) {
                return false;
            }
        }
        return true;
    }

    private void tryStores(List<Value> stores) {
        tries--;
        if (!order().areTogether(stores) || !order().maySink(stores)) {
            return;
        }
        Instruction last = order().last(stores);
        BundleTree tree = new BundleTree(order(), costs, context);
        Bundle values = tree.grow(
                stores.stream().map(store -> ((Instruction) store).operand(0)).toList(), stores, last.block(), 0);
        if (!pays(tree, stores.size() - 1, last.block())) {
            return;
        }
        BundleWriter writer = new BundleWriter(tree, order(), context.function().module());
        Instruction lowest = (Instruction) stores.get(0);
        Instruction wide = Instructions.store(writer.vector(values, last), lowest.pointer(), lowest.alignment());
        wide.setMetadata(Lanes.commonTag(stores));
        wide.insertBefore(last).setLocation(last.location());
        stores.forEach(store -> ((Instruction) store).erase());
        finish(writer, tree, Rewrite.VECTORIZE_STORES);
    }

    /** Saving a single instruction is not worth the risk that a wide load has to wait for narrow stores. */
    private static boolean pays(BundleTree tree, int savedInSeed, Block block) {
        int saving = tree.saving();
        return saving != BundleTree.IMPOSSIBLE && saving + (savedInSeed - 1) * tree.weight(block) > 0;
    }

    private void finish(BundleWriter writer, BundleTree tree, Rewrite rewrite) {
        writer.finish();
        context.fired(rewrite);
        if (tree.bundles().size() > 1) {
            context.askForCleanup();
        }
        changed = true;
    }

    private void vectorizePhis(Block header) {
        for (Type lane : List.of(
                context.function().types().f32(), context.function().types().f64())) {
            List<Value> phis = header.phis().stream()
                    .filter(phi -> phi.type() == lane)
                    .<Value>map(phi -> phi)
                    .toList();
            int lanes = Math.min(costs.bitsFor(lane) / lane.scalarBits(), Integer.highestOneBit(phis.size()));
            for (int start = 0; lanes > 1 && start + lanes <= phis.size() && tries > 0; start += lanes) {
                tries--;
                List<Value> seed = phis.subList(start, start + lanes);
                BundleTree tree = new BundleTree(order(), costs, context);
                if (order().areTogether(seed) && tree.plant(seed) && pays(tree, 0, header)) {
                    finish(new BundleWriter(tree, order(), context.function().module()), tree, Rewrite.VECTORIZE_PHIS);
                }
            }
        }
    }

    /** Goes backward, so that a fold is met at its root. */
    private void vectorizeFolds(Block block) {
        List<Instruction> roots = new ArrayList<>(0);
        for (Instruction at = block.last(); at != null; at = at.previous()) {
            Fold fold = at.opcode().isBinary() || at.is(Opcode.CALL) ? Fold.of(at) : null;
            if (fold != null
                    && (continues(at.operand(0), at, fold) || continues(at.operand(1), at, fold))
                    && at.has(fold.requiredFlags())
                    && Lanes.isLaneInMemory(at.type())) {
                roots.add(at);
            }
        }
        Set<Instruction> inner = roots.isEmpty() ? Set.of() : new HashSet<>();
        for (Instruction root : roots) {
            if (tries > 0 && !root.isErased() && !inner.contains(root)) {
                tryFold(root, Objects.requireNonNull(Fold.of(root)), inner);
            }
        }
    }

    private static boolean continues(Value operand, Instruction user, Fold fold) {
        return operand instanceof Instruction link
                && link.is(user.opcode())
                && link.hasOneUse()
                && link.block() == user.block()
                && Fold.of(link) == fold
                && link.has(fold.requiredFlags());
    }

    private void tryFold(Instruction root, Fold fold, Set<Instruction> inner) {
        Chain chain = new Chain(fold, new ArrayList<>(List.of(root)), new ArrayList<>(), new HashMap<>());
        for (int next = 0; next < chain.links().size(); next++) {
            Instruction link = chain.links().get(next);
            for (Value operand : List.of(link.operand(0), link.operand(1))) {
                if (chain.links().size() < MAX_FOLDED && continues(operand, root, fold)) {
                    chain.links().add((Instruction) operand);
                } else {
                    chain.leaves().add(operand);
                    chain.users().put(operand, link);
                }
            }
        }
        inner.addAll(chain.links());
        List<Value> alike = chain.leaves().size() < MIN_FOLDED ? List.of() : mostAlike(chain.leaves(), root.block());
        int length = Math.min(MAX_FOLDED_LANES, Integer.highestOneBit(alike.size()));
        while (length >= MIN_FOLDED && !tryLeaves(chain, alike.subList(0, length))) {
            length /= 2;
        }
    }

    private boolean tryLeaves(Chain chain, List<Value> lanes) {
        tries--;
        Instruction root = chain.links().get(0);
        BundleTree tree = new BundleTree(order(), costs, context);
        Bundle bundle = tree.grow(lanes, lanes.stream().map(chain.users()::get).toList(), root.block(), 0);
        int saved = (lanes.size() - 1) * costs.scalar(root) - costs.reduction(root.type(), lanes.size());
        if (bundle.kind == Bundle.Kind.GATHER || tree.involvesAny(chain.links()) || !pays(tree, saved, root.block())) {
            return false;
        }
        BundleWriter writer = new BundleWriter(tree, order(), context.function().module());
        IrBuilder builder = IrBuilder.folding(context.function().module()).before(root);
        Value total = chain.fold().combineLanes(writer.vector(bundle, root), builder);
        lanes.forEach(chain.leaves()::remove);
        for (Value leaf : chain.leaves()) {
            total = chain.fold().combine(total, leaf, builder);
        }
        root.replaceWith(total);
        chain.links().subList(1, chain.links().size()).forEach(Instruction::erase);
        finish(writer, tree, Rewrite.VECTORIZE_REDUCTION);
        return true;
    }

    /** The largest set of leaves with one opcode, in the order of the memory that they come from. */
    private List<Value> mostAlike(List<Value> leaves, Block block) {
        Map<Opcode, List<Value>> groups = new EnumMap<>(Opcode.class);
        for (Value leaf : new LinkedHashSet<>(leaves)) {
            if (leaf instanceof Instruction at && at.block() == block) {
                groups.computeIfAbsent(at.opcode(), key -> new ArrayList<>()).add(leaf);
            }
        }
        List<Value> most = groups.values().stream()
                .max(Comparator.comparingInt(List::size))
                .orElseGet(ArrayList::new);
        most.sort(Comparator.comparingLong(this::firstOffset));
        return most;
    }

    private long firstOffset(Value leaf) {
        Value value = leaf;
        for (int depth = 0;
                depth < MAX_LOAD_DEPTH && value instanceof Instruction at && at.operandCount() > 0;
                depth++) {
            if (at.is(Opcode.LOAD)) {
                return Pointers.strip(at.pointer(), context.layout()).offset();
            }
            value = at.operand(0);
        }
        return 0;
    }
}
