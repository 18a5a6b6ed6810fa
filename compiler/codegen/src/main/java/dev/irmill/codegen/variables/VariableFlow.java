package dev.irmill.codegen.variables;

import dev.irmill.ir.Block;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.debug.Expression;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds which record holds for each variable at the start of each block of the IR.
 *
 * <p>One holds at a join if it does at the end of every predecessor. If they name different values, and a phi joins just
 * those, the variable is that phi. Loops are first taken to change nothing, and the blocks are visited until that is put
 * right.
 */
final class VariableFlow {
    /** Finding a phi is no step down, so after these rounds a block can only lose what it knew. */
    private static final int FREE_ROUNDS = 8;

    private static final int MOST_PHIS = 256;

    private final Bindings bindings;
    private final List<Block> order;
    private final Map<Block, Map<Tracked, List<Binding>>> entries = new HashMap<>();
    private final Map<Block, Map<Tracked, List<Binding>>> exits = new HashMap<>();

    VariableFlow(List<Block> reversePostOrder, Bindings bindings) {
        this.bindings = bindings;
        this.order = reversePostOrder;
        BitSet pending = new BitSet();
        order.forEach(block -> pending.set(block.id()));
        for (int round = 0; !pending.isEmpty(); round++) {
            for (int index = 0; index < order.size(); index++) {
                Block block = order.get(index);
                boolean wasPending = pending.get(block.id());
                pending.clear(block.id());
                if (wasPending && visit(index, round >= FREE_ROUNDS)) {
                    for (int slot = 0; slot < block.successorCount(); slot++) {
                        pending.set(block.successor(slot).id());
                    }
                }
            }
        }
    }

    /** For each variable, the records of its known parts by their offsets. The map is not to be changed. */
    Map<Tracked, List<Binding>> atStartOf(Block block) {
        return Objects.requireNonNull(entries.get(block));
    }

    /** Takes what is known past the records before an instruction. */
    void apply(Instruction instruction, Map<Tracked, List<Binding>> known) {
        for (DebugRecord record : instruction.debugRecords()) {
            Bindings.Assignment assignment = bindings.of(record);
            if (assignment == null || assignment.variable().permanent.contains(assignment.binding())) {
                continue;
            }
            List<Binding> parts = new ArrayList<>(known.getOrDefault(assignment.variable(), List.of()));
            parts.removeIf(part -> Expression.Fragment.overlap(part.expression.fragment(), assignment.part()));
            if (assignment.binding() != null) {
                parts.add(assignment.binding());
                parts.sort(Comparator.comparingLong(Binding::firstBit));
            }
            known.compute(assignment.variable(), (variable, former) -> parts.isEmpty() ? null : parts);
        }
    }

    private boolean visit(int index, boolean onlyLoses) {
        Block block = order.get(index);
        Map<Tracked, List<Binding>> former = entries.get(block);
        Map<Tracked, List<Binding>> entry = join(block, index);
        if (onlyLoses && former != null) {
            entry = new HashMap<>(entry);
            entry.entrySet().removeIf(known -> !known.getValue().equals(former.get(known.getKey())));
        }
        if (entry.equals(former)) {
            return false;
        }
        entries.put(block, entry);
        Map<Tracked, List<Binding>> exit = entry;
        for (Instruction at = block.first(); at != null; at = at.next()) {
            if (!at.debugRecords().isEmpty()) {
                exit = exit == entry ? new HashMap<>(entry) : exit;
                apply(at, exit);
            }
        }
        exits.put(block, exit);
        return true;
    }

    /** Variables whose scope has ended are left behind, which keeps the maps small. */
    private Map<Tracked, List<Binding>> join(Block block, int index) {
        Map<Tracked, List<Binding>> only = exits.get(block.singlePredecessor());
        if (only != null && !hasEnded(only.keySet(), index)) {
            return only;
        }
        List<Block> sources = new ArrayList<>(new LinkedHashSet<>(block.predecessors()));
        sources.removeIf(source -> !exits.containsKey(source));
        Map<Tracked, List<Binding>> joined = new HashMap<>();
        if (sources.isEmpty()) {
            return joined;
        }
        List<Map<Tracked, List<Binding>>> arriving =
                sources.stream().map(exits::get).toList();
        arriving.get(0).forEach((variable, parts) -> {
            if (variable.lastBlock < index) {
                return;
            }
            List<Binding> common = parts;
            for (int i = 1; i < arriving.size() && common == parts; i++) {
                if (!parts.equals(arriving.get(i).get(variable))) {
                    common = parts.stream()
                            .map(part -> joinPart(part, block, sources))
                            .filter(Objects::nonNull)
                            .toList();
                }
            }
            if (!common.isEmpty()) {
                joined.put(variable, common);
            }
        });
        return joined;
    }

    private static boolean hasEnded(Set<Tracked> variables, int index) {
        for (Tracked variable : variables) {
            if (variable.lastBlock < index) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Binding joinPart(Binding first, Block block, List<Block> sources) {
        Map<Block, Value> incoming = new HashMap<>();
        boolean agree = true;
        for (Block source : sources) {
            Binding part = alike(first, source);
            if (part == null) {
                return null;
            }
            agree &= part == first;
            incoming.put(source, part.record.values().get(0));
        }
        if (agree || first.record.values().size() > 1) {
            return agree ? first : null;
        }
        Instruction phi = block.first();
        for (int tried = 0; phi != null && phi.is(Opcode.PHI) && tried < MOST_PHIS; tried++) {
            if (joins(phi, incoming)) {
                return bindings.withValue(first, phi);
            }
            phi = phi.next();
        }
        return null;
    }

    /** The record that a block ends with for the same part, if it differs in its values at most. */
    private @Nullable Binding alike(Binding wanted, Block source) {
        for (Binding part : Objects.requireNonNull(exits.get(source)).getOrDefault(wanted.variable, List.of())) {
            if (part.expression.equals(wanted.expression) && part.record.kind().equals(wanted.record.kind())) {
                return part;
            }
        }
        return null;
    }

    private static boolean joins(Instruction phi, Map<Block, Value> incoming) {
        for (int i = 0; i < phi.operandCount(); i++) {
            if (incoming.getOrDefault(phi.incomingBlock(i), phi.operand(i)) != phi.operand(i)) {
                return false;
            }
        }
        return true;
    }
}
