package dev.irmill.ir;

import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What a function may do to memory, as in the {@code memory} attribute. Each component is {@link #READ},
 * {@link #WRITE}, both or 0.
 *
 * @param arguments memory reached through pointer arguments
 * @param inaccessible memory that the module cannot name, the floating-point environment included
 * @param other all the rest, {@code errno} included
 */
public record MemoryEffects(int arguments, int inaccessible, int other) {
    public static final int READ = 1;
    public static final int WRITE = 2;
    public static final int READ_WRITE = READ | WRITE;
    public static final MemoryEffects NONE = new MemoryEffects(0, 0, 0);
    public static final MemoryEffects ANY = new MemoryEffects(READ_WRITE, READ_WRITE, READ_WRITE);

    private static final List<String> ACCESS_NAMES = List.of("none", "read", "write", "readwrite");

    /** Reads the attribute's argument. An access that it does not know counts as reading and writing. */
    public static MemoryEffects parse(String argument) {
        int arguments = 0;
        int inaccessible = 0;
        int other = 0;
        for (String part : argument.split(",", -1)) {
            int colon = part.indexOf(':');
            int access = ACCESS_NAMES.indexOf(part.substring(colon + 1).strip()) & READ_WRITE;
            switch (colon < 0 ? "" : part.substring(0, colon).strip()) {
                case "" -> {
                    arguments = access;
                    inaccessible = access;
                    other = access;
                }
                case "argmem" -> arguments = access;
                case "inaccessiblemem" -> inaccessible = access;
                default -> other |= access;
            }
        }
        return new MemoryEffects(arguments, inaccessible, other);
    }

    /** What may happen to any memory at all. */
    public int anywhere() {
        return arguments | inaccessible | other;
    }

    public boolean mayRead() {
        return (anywhere() & READ) != 0;
    }

    public boolean mayWrite() {
        return (anywhere() & WRITE) != 0;
    }

    public MemoryEffects intersect(MemoryEffects with) {
        return new MemoryEffects(arguments & with.arguments, inaccessible & with.inaccessible, other & with.other);
    }

    public MemoryEffects union(MemoryEffects with) {
        return new MemoryEffects(arguments | with.arguments, inaccessible | with.inaccessible, other | with.other);
    }

    public Attribute toAttribute() {
        StringJoiner parts = new StringJoiner(", ");
        if (other != 0 || anywhere() == 0) {
            parts.add(ACCESS_NAMES.get(other));
        }
        if (arguments != other) {
            parts.add("argmem: " + ACCESS_NAMES.get(arguments));
        }
        if (inaccessible != other) {
            parts.add("inaccessiblemem: " + ACCESS_NAMES.get(inaccessible));
        }
        return Attribute.of(Attr.MEMORY, parts.toString());
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof MemoryEffects that
                && arguments == that.arguments
                && inaccessible == that.inaccessible
                && other == that.other;
    }

    @Override
    public int hashCode() {
        int hash = arguments;
        hash = 31 * hash + inaccessible;
        return 31 * hash + other;
    }
}
