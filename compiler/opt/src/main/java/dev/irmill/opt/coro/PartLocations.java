package dev.irmill.opt.coro;

import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives a part of a coroutine a subprogram of its own, and moves source locations into that. */
final class PartLocations {
    private final Map<MetadataNode, MetadataNode> moved = new HashMap<>();

    PartLocations(Function whole, Function part) {
        MetadataNode subprogram = whole.metadata().get("dbg");
        if (subprogram != null) {
            MetadataNode own = subprogram
                    .withField("linkageName", new Metadata.Text(part.name()), true)
                    .withField("retainedNodes", MetadataNode.tuple(List.of()), true);
            moved.put(subprogram, own);
            part.setMetadata(part.metadata().with("dbg", own));
        }
    }

    @Nullable
    MetadataNode of(Instruction instruction) {
        Deque<MetadataNode> chain = new ArrayDeque<>();
        MetadataNode link = instruction.location();
        while (link != null && !moved.containsKey(link)) {
            chain.push(link);
            link = link.nodeField(outwardField(link));
        }
        MetadataNode outer = link == null ? null : moved.get(link);
        if (outer == null) {
            return null;
        }
        for (MetadataNode inner : chain) {
            outer = inner.withField(outwardField(inner), outer, inner.isDistinct());
            moved.put(inner, outer);
        }
        return outer;
    }

    /** The field that leads from a location or a scope toward the function that it stands in. */
    private static String outwardField(MetadataNode node) {
        return node.nodeField("inlinedAt") != null ? "inlinedAt" : "scope";
    }
}
