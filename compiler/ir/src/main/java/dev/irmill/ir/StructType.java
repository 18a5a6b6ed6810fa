package dev.irmill.ir;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A struct. A literal one is its list of fields; an identified one is itself, and is opaque until given a body. */
public final class StructType extends Type {
    private final boolean literal;
    private @Nullable String name;
    private List<Type> fields = List.of();
    private boolean packed;
    private boolean opaque = true;
    private boolean knownSized;
    private boolean scalable;

    StructType(Types types, boolean literal, @Nullable String name) {
        super(types, Kind.STRUCT);
        this.literal = literal;
        this.name = name;
    }

    /** Gives an opaque struct its fields. They must not contain the struct itself. */
    public void setBody(List<Type> fields, boolean packed) {
        if (!opaque) {
            throw new IllegalStateException(this + " has a body already");
        }
        this.fields = List.copyOf(fields);
        this.packed = packed;
        this.opaque = false;
    }

    public boolean isLiteral() {
        return literal;
    }

    /** Null for a literal struct, and for an identified one that is known by number. */
    public @Nullable String name() {
        return name;
    }

    public void setName(@Nullable String name) {
        this.name = name;
    }

    public List<Type> fields() {
        return fields;
    }

    public Type field(int index) {
        return fields.get(index);
    }

    public boolean isPacked() {
        return packed;
    }

    public boolean isOpaque() {
        return opaque;
    }

    @Override
    public long elementCount() {
        return fields.size();
    }

    @Override
    public Type elementAt(long index) {
        return fields.get(Math.toIntExact(index));
    }

    @Override
    public synchronized boolean isSized() {
        if (knownSized || opaque) {
            return knownSized;
        }
        for (Type field : fields) {
            if (!field.isSized()) {
                return false;
            }
            scalable |= field.isScalable();
        }
        knownSized = true;
        return true;
    }

    @Override
    public boolean isScalable() {
        return isSized() && scalable;
    }

    @Override
    public String toString() {
        if (!literal) {
            return "%" + (name == null ? "<unnamed>" : Names.display(name));
        }
        String body = fields.stream().map(Type::toString).collect(Collectors.joining(", ", "{ ", " }"));
        return packed ? "<" + body + ">" : body;
    }
}
