package dev.irmill.codegen.variables;

import dev.irmill.codegen.dwarf.Scope;
import dev.irmill.codegen.dwarf.Scopes;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.cfg.Dominators;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives the IR's instructions tokens in the place of their locations while they are selected. Each stands for a place in
 * the source and for what the variables in scope are there, and each machine instruction carries that of its origin.
 */
final class SourcePoints {
    /** @param bindings those of one variable stand together, by their offsets */
    record Point(@Nullable MetadataNode location, List<Binding> bindings) {}

    private final Function function;
    private final Scopes scopes;
    private final Bindings bindings;
    private final Map<MetadataNode, Point> points = new HashMap<>();

    SourcePoints(Function function, Scopes scopes, Bindings bindings) {
        this.function = function;
        this.scopes = scopes;
        this.bindings = bindings;
        List<Block> order = new Dominators(function).reversePostOrder();
        findEndsOfScopes(order);
        VariableFlow flow = new VariableFlow(order, bindings);
        order.forEach(block -> giveTokens(block, flow));
    }

    private void findEndsOfScopes(List<Block> order) {
        Set<Scope> seen = new HashSet<>();
        for (int index = order.size() - 1; index >= 0; index--) {
            for (Instruction at : order.get(index)) {
                for (Scope scope = scopes.of(at.location()); scope != null && seen.add(scope); scope = scope.parent()) {
                    for (Tracked variable : bindings.declaredIn(scope)) {
                        variable.lastBlock = index;
                    }
                }
            }
        }
    }

    /**
     * An instruction without a location counts to the line before it, or at a block's start to the one after it. Only
     * the function's own start has none, since that is its prologue.
     */
    private void giveTokens(Block block, VariableFlow flow) {
        Map<Tracked, List<Binding>> atStart = flow.atStartOf(block);
        Map<Tracked, List<Binding>> known = atStart;
        MetadataNode location = null;
        for (Instruction at = block.isEntry() ? null : block.firstNonPhi();
                at != null && location == null;
                at = at.next()) {
            location = at.location();
        }
        Scope scope = null;
        List<Binding> visible = List.of();
        Point point = new Point(null, visible);
        MetadataNode token = null;
        for (Instruction at = block.firstNonPhi(); at != null; at = at.next()) {
            if (!at.debugRecords().isEmpty()) {
                known = known == atStart ? new HashMap<>(atStart) : known;
                flow.apply(at, known);
            }
            location = at.location() == null ? location : at.location();
            Scope here = scopes.of(location);
            if (here != scope || !at.debugRecords().isEmpty()) {
                visible = visibleIn(here, known);
                scope = here;
            }
            if (token == null || point.location() != location || point.bindings() != visible) {
                token = new MetadataNode();
                point = new Point(location, visible);
                points.put(token, point);
            }
            at.setLocation(token);
        }
    }

    private List<Binding> visibleIn(Scope innermost, Map<Tracked, List<Binding>> known) {
        List<Binding> visible = new ArrayList<>();
        for (Scope scope = innermost; scope != null; scope = scope.parent()) {
            for (Tracked variable : bindings.declaredIn(scope)) {
                int start = visible.size();
                List<Binding> parts = known.getOrDefault(variable, List.of());
                for (int i = 0; i < parts.size(); i++) {
                    visible.add(parts.get(i));
                }
                if (!variable.permanent.isEmpty()) {
                    visible.addAll(start, variable.permanent);
                    visible.subList(start, visible.size()).sort(Comparator.comparingLong(Binding::firstBit));
                }
            }
        }
        return visible;
    }

    /** Null for no token. */
    @Nullable
    Point of(@Nullable MetadataNode token) {
        return points.get(token);
    }

    /** Gives the IR real locations again. */
    void restore() {
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                Point point = of(at.location());
                if (point != null) {
                    at.setLocation(point.location());
                }
            }
        }
    }
}
