package dev.irmill.ir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The metadata attached to an instruction or global. It never changes, so instructions can share it. */
public final class Attachments {
    public static final Attachments NONE = new Attachments(List.of());

    /** One attachment. The kind has no {@code !}: {@code tbaa}, {@code range}. Globals may repeat a kind. */
    public record Entry(String kind, MetadataNode node) {}

    private final Entry[] entries;

    public Attachments(List<Entry> entries) {
        this.entries = entries.toArray(new Entry[0]);
    }

    public List<Entry> entries() {
        return new ArrayView<>(entries);
    }

    public boolean isEmpty() {
        return entries.length == 0;
    }

    public @Nullable MetadataNode get(String kind) {
        for (Entry entry : entries) {
            if (entry.kind().equals(kind)) {
                return entry.node();
            }
        }
        return null;
    }

    public boolean has(String kind) {
        return get(kind) != null;
    }

    /** These attachments, with this node as the only one of its kind. */
    public Attachments with(String kind, MetadataNode node) {
        List<Entry> changed = new ArrayList<>(without(kind).entries());
        changed.add(new Entry(kind, node));
        return new Attachments(changed);
    }

    public Attachments without(String kind) {
        return has(kind) ? keep(entry -> !entry.kind().equals(kind)) : this;
    }

    /** The attachments that both have: what still holds when one instruction stands for two. */
    public Attachments intersect(Attachments other) {
        return equals(other) ? this : keep(other.entries()::contains);
    }

    /** Only the attachments of these kinds. */
    public Attachments only(Set<String> kinds) {
        return keep(entry -> kinds.contains(entry.kind()));
    }

    private Attachments keep(java.util.function.Predicate<Entry> wanted) {
        if (isEmpty()) {
            return this;
        }
        List<Entry> kept = new ArrayList<>(entries());
        return kept.removeIf(wanted.negate()) ? new Attachments(kept) : this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Attachments that && Arrays.equals(entries, that.entries);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(entries);
    }
}
