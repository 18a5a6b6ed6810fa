package dev.irmill.opt.ipo;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.MetadataNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives a callee's instructions their source locations in the caller: the same lines, inlined at the call's. */
final class InlinedLocations {
    private static final String INLINED_AT = "inlinedAt";

    private final @Nullable MetadataNode callLocation;
    private final Map<MetadataNode, MetadataNode> moved = new HashMap<>();
    private final Deque<MetadataNode> chain = new ArrayDeque<>(0);
    private @Nullable MetadataNode site;

    InlinedLocations(Instruction call) {
        this.callLocation = call.location();
    }

    @Nullable
    MetadataNode of(Instruction instruction) {
        return of(instruction.location());
    }

    @Nullable
    MetadataNode of(@Nullable MetadataNode location) {
        if (location == null || callLocation == null) {
            return callLocation;
        }
        if (site == null) {
            // Distinct, so that two calls on one line and column stay two inlined copies.
            site = new MetadataNode()
                    .define(callLocation.kind(), true, callLocation.fieldNames(), callLocation.operands());
        }
        MetadataNode outer = site;
        for (MetadataNode link = location; link != null; link = link.nodeField(INLINED_AT)) {
            MetadataNode known = moved.get(link);
            if (known != null) {
                outer = known;
                break;
            }
            chain.push(link);
        }
        while (!chain.isEmpty()) {
            MetadataNode link = chain.pop();
            outer = link.withField(INLINED_AT, outer, link.isDistinct());
            moved.put(link, outer);
        }
        return outer;
    }
}
