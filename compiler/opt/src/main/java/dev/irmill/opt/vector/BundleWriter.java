package dev.irmill.opt.vector;

import dev.irmill.ir.Block;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.vector.Bundle.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes the vectors of a {@link BundleTree}, and removes the scalars that they stand for. */
final class BundleWriter {
    private final BundleTree tree;
    private final BlockOrder order;
    private final IrModule module;
    private final Map<Bundle, Value> vectors = new HashMap<>();

    /** What is used beyond the tree, found before the vectors add uses of their own. */
    private final Set<Value> wanted = new HashSet<>();

    BundleWriter(BundleTree tree, BlockOrder order, IrModule module) {
        this.tree = tree;
        this.order = order;
        this.module = module;
        for (Bundle bundle : tree.bundles()) {
            bundle.lanes.stream()
                    .filter(lane -> tree.isUsedElsewhere((Instruction) lane))
                    .forEach(wanted::add);
        }
    }

    private IrBuilder before(Instruction position) {
        return IrBuilder.folding(module).before(position);
    }

    /** The bundle's vector, for a use just before this instruction. */
    Value vector(Bundle bundle, Instruction use) {
        if (bundle.kind == Kind.GATHER) {
            return Lanes.gather(bundle.lanes, before(use));
        }
        if (bundle.kind == Kind.SHUFFLE) {
            return reordered(vector(bundle.operands.get(0), use), bundle, before(use));
        }
        Value known = vectors.get(bundle);
        if (known == null) {
            known = switch (bundle.kind) {
                case LOAD -> load(bundle);
                case PHI -> bundle.lane(0).block().prepend(Instructions.phi(typeOf(bundle)));
                default -> operation(bundle);
            };
            vectors.put(bundle, known);
        }
        return known;
    }

    private Type typeOf(Bundle bundle) {
        return module.types().vector(bundle.lane(0).type(), bundle.lanes.size());
    }

    private static Value reordered(Value vector, Bundle bundle, IrBuilder builder) {
        return bundle.isInOrder()
                ? vector
                : Lanes.shuffle(vector, null, bundle.order.length, lane -> bundle.order[lane], builder);
    }

    private Value load(Bundle bundle) {
        Instruction lowest = bundle.lane(IntStream.range(0, bundle.order.length)
                .filter(lane -> bundle.order[lane] == 0)
                .sum());
        IrBuilder builder = before(order.last(bundle.lanes));
        Instruction load = builder.load(typeOf(bundle), lowest.pointer(), lowest.alignment());
        load.setMetadata(Lanes.commonTag(bundle.lanes));
        return reordered(load, bundle, builder);
    }

    private Value operation(Bundle bundle) {
        Instruction last = order.last(bundle.lanes);
        List<Value> inputs = new ArrayList<>();
        for (Bundle operand : bundle.operands) {
            inputs.add(vector(operand, last));
        }
        int flags = bundle.lanes.stream()
                .mapToInt(lane -> ((Instruction) lane).flags())
                .reduce(-1, (all, own) -> all & own);
        Instruction first = bundle.lane(0);
        IrBuilder builder = before(last);
        Value result = Lanes.widen(first, first.type(), inputs, flags, builder);
        Instruction alternate = bundle.alternate();
        if (alternate == null) {
            return result;
        }
        int length = bundle.lanes.size();
        Value other = Lanes.widen(alternate, first.type(), inputs, flags, builder);
        return Lanes.shuffle(
                result, other, length, lane -> bundle.lane(lane).is(first.opcode()) ? lane : length + lane, builder);
    }

    /** Call it once the seed's own scalars are gone. */
    void finish() {
        for (Bundle bundle : tree.bundles()) {
            if (bundle.kind == Kind.PHI) {
                Instruction phi = (Instruction) vector(bundle, bundle.lane(0));
                List<Block> sources = phi.block().predecessors();
                for (int i = 0; i < sources.size(); i++) {
                    phi.addIncoming(
                            vector(bundle.operands.get(i), sources.get(i).terminator()), sources.get(i));
                }
            }
        }
        Map<Instruction, Value> replacements = new LinkedHashMap<>();
        for (Bundle bundle : tree.bundles()) {
            for (int i = 0; i < bundle.lanes.size() && bundle.kind != Kind.LOAD; i++) {
                Instruction scalar = bundle.lane(i);
                replacements.put(
                        scalar,
                        wanted.contains(scalar)
                                ? extract(bundle, i)
                                : scalar.type().poison());
            }
        }
        replacements.forEach(Instruction::replaceWith);
        for (Bundle bundle : tree.bundles()) {
            for (int i = 0; i < bundle.lanes.size() && bundle.kind == Kind.LOAD; i++) {
                if (!bundle.lane(i).isErased() && bundle.lane(i).isUnused()) {
                    bundle.lane(i).erase();
                }
            }
        }
    }

    private Value extract(Bundle bundle, int lane) {
        Instruction position =
                bundle.kind == Kind.PHI ? bundle.lane(0).block().insertionPoint() : order.last(bundle.lanes);
        return before(position).extractElement(Objects.requireNonNull(vectors.get(bundle)), lane);
    }
}
