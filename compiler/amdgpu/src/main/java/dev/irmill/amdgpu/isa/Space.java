package dev.irmill.amdgpu.isa;

import dev.irmill.ir.PointerType;
import dev.irmill.ir.Type;
import org.jspecify.annotations.Nullable;

/** A kind of memory, as its instructions tell it from others. */
public enum Space {
    FLAT,
    SCRATCH,
    GLOBAL,
    LDS,
    /** Global memory read through the scalar cache. */
    SCALAR,
    /** Global memory behind a resource, at an offset. */
    BUFFER,
    /** The same, at an index and an offset. */
    INDEXED_BUFFER,
    IMAGE;

    public static final int FLAT_ADDRESS_SPACE = 0;
    public static final int GLOBAL_ADDRESS_SPACE = 1;
    public static final int LDS_ADDRESS_SPACE = 3;
    public static final int CONSTANT_ADDRESS_SPACE = 4;
    public static final int PRIVATE_ADDRESS_SPACE = 5;

    /** Where a pointer of this type leads; null for an address space that is not supported. */
    public static @Nullable Space of(Type pointer) {
        return switch (((PointerType) pointer).addressSpace()) {
            case FLAT_ADDRESS_SPACE -> FLAT;
            case GLOBAL_ADDRESS_SPACE, CONSTANT_ADDRESS_SPACE -> GLOBAL;
            case LDS_ADDRESS_SPACE -> LDS;
            case PRIVATE_ADDRESS_SPACE -> SCRATCH;
            default -> null;
        };
    }

    /** Whether addresses have 32 bits, and the language's null is all ones. */
    public boolean isSegment() {
        return this == LDS || this == SCRATCH;
    }

    /** Whether an access names a resource in SGPRs, which says where the memory is and how large. */
    public boolean hasResource() {
        return compareTo(BUFFER) >= 0;
    }

    public boolean mayAlias(Space other) {
        return this == other || this == FLAT || other == FLAT || (!isSegment() && !other.isSegment());
    }
}
