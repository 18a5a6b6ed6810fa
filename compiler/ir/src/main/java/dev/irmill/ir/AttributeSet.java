package dev.irmill.ir;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The attributes of one function, result or parameter. It never changes, and readers share equal ones. */
public final class AttributeSet {
    public static final AttributeSet EMPTY = new AttributeSet(List.of());

    private static final Comparator<Attribute> ORDER =
            (a, b) -> a.quoted() == b.quoted() ? a.name().compareTo(b.name()) : Boolean.compare(a.quoted(), b.quoted());

    private final List<Attribute> attributes;
    private final int[] nameHashes;
    private final long known;
    private final int hash;
    private final MemoryEffects memory;

    /** Kept by {@link StableHash}; 0 until it is asked for. */
    long stableHash;

    private AttributeSet(List<Attribute> attributes) {
        this.attributes = attributes;
        this.hash = attributes.hashCode();
        this.nameHashes = new int[attributes.size()];
        for (int i = 0; i < nameHashes.length; i++) {
            nameHashes[i] = attributes.get(i).name().hashCode();
        }
        long bits = 0;
        MemoryEffects effects = MemoryEffects.ANY;
        for (Attribute attribute : attributes) {
            Attr keyword = attribute.quoted() ? null : Attr.named(attribute.name());
            if (keyword != null) {
                bits |= keyword.bit();
            }
            if (keyword == Attr.MEMORY) {
                effects = MemoryEffects.parse(attribute.argument());
            }
        }
        this.known = bits;
        this.memory = effects;
    }

    /** The set of these attributes. Of two with one name, the later stays. */
    public static AttributeSet of(List<Attribute> attributes) {
        Set<Attribute> sorted = new TreeSet<>(ORDER);
        for (int i = attributes.size() - 1; i >= 0; i--) {
            sorted.add(attributes.get(i));
        }
        return sorted.isEmpty() ? EMPTY : new AttributeSet(List.copyOf(sorted));
    }

    /** Keywords and then string attributes, each sorted by name. */
    public List<Attribute> list() {
        return attributes;
    }

    public boolean isEmpty() {
        return nameHashes.length == 0;
    }

    public boolean has(Attr keyword) {
        return (known & keyword.bit()) != 0;
    }

    public @Nullable Attribute get(Attr keyword) {
        return has(keyword) ? find(keyword.keyword(), false) : null;
    }

    /** The argument of {@code align}, {@code dereferenceable} and their like; 0 if the attribute is absent. */
    public long number(Attr keyword) {
        Attribute attribute = get(keyword);
        return attribute == null ? 0 : Long.parseUnsignedLong(attribute.argument());
    }

    /** The argument of {@code byval}, {@code sret} and their like. */
    public @Nullable Type type(Attr keyword) {
        Attribute attribute = get(keyword);
        return attribute == null ? null : attribute.type();
    }

    /** The value of a string attribute. */
    public @Nullable String string(String key) {
        Attribute attribute = find(key, true);
        return attribute == null ? null : attribute.argument();
    }

    /** What the {@code memory} attribute allows: everything, if there is none. */
    public MemoryEffects memory() {
        return memory;
    }

    public @Nullable Attribute find(String name, boolean quoted) {
        int wanted = name.hashCode();
        for (int i = 0; i < nameHashes.length; i++) {
            Attribute attribute = nameHashes[i] == wanted ? attributes.get(i) : null;
            if (attribute != null
                    && attribute.quoted() == quoted
                    && attribute.name().equals(name)) {
                return attribute;
            }
        }
        return null;
    }

    public AttributeSet with(Attribute attribute) {
        List<Attribute> more = new ArrayList<>(attributes);
        more.add(attribute);
        return of(more);
    }

    public AttributeSet with(Attr keyword) {
        return has(keyword) ? this : with(Attribute.of(keyword));
    }

    public AttributeSet without(Attr keyword) {
        return has(keyword) ? without(keyword.keyword(), false) : this;
    }

    public AttributeSet without(String name, boolean quoted) {
        List<Attribute> fewer = new ArrayList<>(attributes);
        fewer.remove(find(name, quoted));
        return of(fewer);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AttributeSet set && hash == set.hash && attributes.equals(set.attributes);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
