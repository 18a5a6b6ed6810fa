package dev.irmill.ir.text;

import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.schema.AttributeKind;
import dev.irmill.ir.upgrade.AttributeUpgrades;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run of attributes as it is written. Runs form a tree that grows by one attribute at a time, so equal runs are one
 * object, and each is turned into an {@link AttributeSet} once.
 */
final class AttributeChain {
    private final @Nullable AttributeChain before;

    /** An {@link Attribute}, an {@link AttributeKind} with no argument, or the {@link Integer} of a group. */
    private final Object last;

    private @Nullable Map<Object, AttributeChain> longer;
    private @Nullable AttributeChain recent;
    private @Nullable AttributeSet valueSet;
    private @Nullable AttributeSet functionSet;

    /** The empty run. */
    AttributeChain() {
        this(null, "");
    }

    private AttributeChain(@Nullable AttributeChain before, Object last) {
        this.before = before;
        this.last = last;
    }

    boolean isEmpty() {
        return before == null;
    }

    AttributeChain then(Object item) {
        if (recent != null && recent.last.equals(item)) {
            return recent;
        }
        if (longer == null) {
            longer = new HashMap<>();
        }
        AttributeChain next = longer.get(item);
        if (next == null) {
            next = new AttributeChain(this, item);
            longer.put(item, next);
        }
        recent = next;
        return next;
    }

    /** The set of a parameter or a result. */
    AttributeSet valueSet() {
        if (valueSet == null) {
            valueSet = AttributeUpgrades.ofValue(list(Map.of()));
        }
        return valueSet;
    }

    /** The set of a function or a call, once all groups are known. */
    AttributeSet functionSet(Map<Integer, List<Attribute>> groups) {
        if (functionSet == null) {
            functionSet = AttributeUpgrades.ofFunction(list(groups));
        }
        return functionSet;
    }

    /** As in LLVM, a group that is never defined is empty. */
    List<Attribute> list(Map<Integer, List<Attribute>> groups) {
        Deque<Object> items = new ArrayDeque<>();
        for (AttributeChain at = this; at.before != null; at = at.before) {
            items.addFirst(at.last);
        }
        List<Attribute> attributes = new ArrayList<>();
        for (Object item : items) {
            if (item instanceof Attribute attribute) {
                attributes.add(attribute);
            } else if (item instanceof AttributeKind kind) {
                attributes.add(kind.with(""));
            } else {
                attributes.addAll(groups.getOrDefault((Integer) item, List.of()));
            }
        }
        return attributes;
    }
}
