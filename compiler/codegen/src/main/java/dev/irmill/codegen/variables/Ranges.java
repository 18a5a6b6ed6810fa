package dev.irmill.codegen.variables;

import dev.irmill.codegen.dwarf.Location;
import dev.irmill.codegen.dwarf.Scope;
import dev.irmill.codegen.dwarf.Scopes;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.object.FunctionCode;
import dev.irmill.ir.MetadataNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns what holds at each encoded instruction into the spans of scopes and the stays of variables. */
public final class Ranges {
    private record Open(int start, List<Piece> pieces) {}

    private final MachineFunction function;
    private final Scopes scopes;
    private final DebugTarget target;
    private final MachinePoints.Point[] points;
    private final BitSet labels = new BitSet();
    private Map<Tracked, Open> open = new HashMap<>();
    private List<Piece> shown = List.of();
    private Scope scope;
    private int scopeStart;

    Ranges(MachineFunction function, Scopes scopes, DebugTarget target, MachinePoints.Point[] points) {
        this.function = function;
        this.scopes = scopes;
        this.target = target;
        this.points = points;
        this.scope = scopes.root();
    }

    /** Call it for each instruction, in the order of the code. */
    public void add(int instruction, int offset, int length) {
        if (length == 0) {
            return;
        }
        MetadataNode location = function.location(instruction);
        Scope here = location == null ? scope : scopes.of(location);
        if (here != scope) {
            endScope(offset);
            scope = here;
            labels.set(offset);
        }
        MachinePoints.Point point = points[instruction];
        boolean changed = show(point.pieces(), offset);
        // A debugger looks a caller's variables up at the last byte of the call, where most registers are lost.
        if (target.isCall(instruction)) {
            changed |= show(point.during(), offset + 1);
        }
        if (changed) {
            labels.set(offset);
        }
    }

    private void endScope(int offset) {
        if (offset > scopeStart) {
            scope.cover(scopeStart, offset);
        }
        scopeStart = offset;
    }

    /** Returns whether the pieces may be others than before. */
    private boolean show(List<Piece> pieces, int offset) {
        if (pieces == shown) {
            return false;
        }
        Map<Tracked, Open> staying = new HashMap<>(2 * pieces.size());
        for (int start = 0, end = 0; start < pieces.size(); start = end) {
            Tracked variable = pieces.get(start).variable();
            while (end < pieces.size() && pieces.get(end).variable() == variable) {
                end++;
            }
            Open before = open.get(variable);
            List<Piece> own = pieces.subList(start, end);
            boolean stays = before != null && before.pieces().equals(own);
            staying.put(variable, stays ? open.remove(variable) : new Open(offset, own));
        }
        open.forEach((variable, ended) -> close(variable, ended, offset));
        open = staying;
        shown = pieces;
        return true;
    }

    private void close(Tracked variable, Open ended, int offset) {
        if (offset > ended.start()) {
            Location location = LocationWriter.of(
                    ended.pieces(), target, function.source().module().layout());
            variable.whereabouts.add(new Scope.Stay(new Scope.Span(ended.start(), offset), location));
        }
    }

    /** Hands all over, once the function's size is known. */
    public void finish(FunctionCode out, int size) {
        endScope(size);
        show(new ArrayList<>(), size);
        out.setScopes(scopes, labels);
    }
}
