package dev.irmill.opt.memory;

import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * Some bytes of memory.
 *
 * @param size {@link #ANYWHERE} for any part of the object, also before the address
 * @param object what the address points into, as far as GEPs can be looked through
 * @param tag the type that the source language accesses it as, if that is known
 */
public record Location(
        Value base,
        long offset,
        long size,
        Value object,
        @Nullable TypeTag tag,
        @Nullable Scopes scopes) {
    public static final long ANYWHERE = -1;

    /** The same bytes, of whatever type and in whatever scope. */
    public Location untagged() {
        return tag == null && scopes == null ? this : new Location(base, offset, size, object, null, null);
    }

    Location in(@Nullable Scopes given) {
        return given == null ? this : new Location(base, offset, size, object, tag, given);
    }

    /** Whether all of the other's bytes are sure to be among these. */
    public boolean covers(Location other) {
        return base.resolve() == other.base.resolve()
                && size != ANYWHERE
                && other.size != ANYWHERE
                && other.offset - offset >= 0
                && other.offset - offset <= size - other.size;
    }
}
