package dev.irmill.codegen.variables;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.MetadataNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives each allocated instruction a token of its own, which says where the variables are as it starts.
 *
 * <p>Later passes hand the token on as they would a location. What they put in an instruction's place shares its token,
 * and what they add has none. In both cases a variable stays where it was unless that register is written.
 */
final class MachinePoints {
    /** @param during where they are once a call has begun */
    record Point(@Nullable MetadataNode location, List<Piece> pieces, List<Piece> during) {
        static final Point NONE = new Point(null, List.of(), List.of());

        Point without(long written) {
            boolean touched = false;
            for (int i = 0; i < pieces.size() && written != 0; i++) {
                touched |= (pieces.get(i).needs() & written) != 0;
            }
            return touched ? new Point(location, keep(pieces, written), keep(during, written)) : this;
        }

        private static List<Piece> keep(List<Piece> pieces, long written) {
            List<Piece> kept = new ArrayList<>(pieces);
            kept.removeIf(piece -> (piece.needs() & written) != 0);
            return kept;
        }
    }

    private final MachineFunction function;
    private final SourcePoints source;
    private final RegisterFlow flow;
    private final Map<MetadataNode, Point> points = new HashMap<>();

    // The latest pieces that were found, and what they were found from.
    private List<Piece> latest = List.of();
    private List<Binding> latestBindings = List.of();
    private int latestEdits;

    MachinePoints(MachineFunction function, SourcePoints source, RegisterFlow flow) {
        this.function = function;
        this.source = source;
        this.flow = flow;
        Map<MachineBlock, SourcePoints.Point[]> origins = new HashMap<>();
        function.blocks().forEach(block -> origins.put(block, originsOf(block)));
        function.blocks().forEach(block -> giveTokens(block, Objects.requireNonNull(origins.get(block))));
    }

    /** A move belongs to the instruction that it prepares, and one on an edge to the branch before it. */
    private SourcePoints.Point[] originsOf(MachineBlock block) {
        SourcePoints.Point[] origins = new SourcePoints.Point[block.code().size()];
        SourcePoints.Point next = lastOrigin(block);
        if (next == null && block.predecessors().size() == 1) {
            next = lastOrigin(block.predecessors().get(0));
        }
        next = next != null ? next : new SourcePoints.Point(null, List.of());
        for (int i = origins.length - 1; i >= 0; i--) {
            int instruction = block.code().get(i);
            SourcePoints.Point own = source.of(function.location(instruction));
            boolean receives = own == null
                    && function.opcode(instruction) >= 0
                    && block.predecessors().isEmpty();
            next = own != null ? own : receives ? new SourcePoints.Point(null, next.bindings()) : next;
            origins[i] = next;
        }
        return origins;
    }

    private SourcePoints.@Nullable Point lastOrigin(MachineBlock block) {
        SourcePoints.Point last = null;
        for (int i = block.code().size() - 1; i >= 0 && last == null; i--) {
            last = source.of(function.location(block.code().get(i)));
        }
        return last;
    }

    private void giveTokens(MachineBlock block, SourcePoints.Point[] origins) {
        Contents contents = flow.atStartOf(block);
        latestEdits = -1;
        for (int i = 0; i < origins.length; i++) {
            int instruction = block.code().get(i);
            List<Piece> pieces = find(origins[i].bindings(), contents);
            List<Piece> during = pieces;
            if (flow.clobbersOf(instruction) != 0) {
                contents.clearRegisters(flow.clobbersOf(instruction));
                during = find(origins[i].bindings(), contents);
            }
            MetadataNode token = new MetadataNode();
            points.put(token, new Point(origins[i].location(), pieces, during));
            function.setLocation(instruction, token);
            flow.execute(instruction, contents);
        }
    }

    /** Most instructions change nothing, and share the list of the one before. */
    private List<Piece> find(List<Binding> bindings, Contents contents) {
        if (bindings == latestBindings && contents.edits() == latestEdits) {
            return latest;
        }
        latestBindings = bindings;
        latestEdits = contents.edits();
        List<Piece> pieces = new ArrayList<>(latest.size());
        boolean same = true;
        for (int i = 0; i < bindings.size(); i++) {
            Binding binding = bindings.get(i);
            Piece piece = binding.variable.isAtHome ? null : Piece.find(binding, contents);
            if (piece != null) {
                same &= pieces.size() < latest.size()
                        && latest.get(pieces.size()).equals(piece);
                pieces.add(piece);
            }
        }
        latest = same && pieces.size() == latest.size() ? latest : pieces;
        return latest;
    }

    /** Takes the tokens out of the finished code, and returns by instruction what holds as it starts. */
    Point[] finish(DebugTarget target) {
        function.forEachMerge(this::merge);
        Point[] finished = new Point[function.instructionCount()];
        function.blocks().forEach(block -> finish(block.code(), target, finished));
        for (int instruction = 0; instruction < finished.length; instruction++) {
            Point own = points.get(function.location(instruction));
            function.setLocation(instruction, own == null ? null : own.location());
        }
        return finished;
    }

    /** An instruction that stands for two shows only what is true of both. */
    private void merge(@Nullable MetadataNode kept, @Nullable MetadataNode dropped) {
        Point other = points.getOrDefault(dropped, Point.NONE);
        points.computeIfPresent(
                kept,
                (token, own) -> new Point(
                        own.location(), common(own.pieces(), other.pieces()), common(own.during(), other.during())));
    }

    private static List<Piece> common(List<Piece> own, List<Piece> others) {
        if (own == others) {
            return own;
        }
        List<Piece> common = new ArrayList<>(own);
        common.retainAll(others);
        return common;
    }

    private void finish(IntList code, DebugTarget target, Point[] finished) {
        MetadataNode token = null;
        for (int i = 0; i < code.size() && token == null; i++) {
            token = function.location(code.get(i));
        }
        Point current = points.getOrDefault(token, Point.NONE);
        long writtenByAdded = 0;
        for (int i = 0; i < code.size(); i++) {
            int instruction = code.get(i);
            Point point = points.get(function.location(instruction));
            if (point != null && function.location(instruction) != token) {
                token = function.location(instruction);
                current = point.without(writtenByAdded);
            }
            finished[instruction] = current;
            long written = target.writtenBy(instruction) | (point == null && namesSlot(instruction) ? Piece.SLOTS : 0);
            writtenByAdded |= point == null ? written : 0;
            current = current.without(written);
        }
    }

    private boolean namesSlot(int instruction) {
        for (int index = 0; index < function.operandCount(instruction); index++) {
            if (Operand.kind(function.operand(instruction, index)) == Operand.SLOT) {
                return true;
            }
        }
        return false;
    }
}
