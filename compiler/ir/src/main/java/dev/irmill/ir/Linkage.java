package dev.irmill.ir;

/** How the linker treats a global. The keyword is the name in lower case. */
public enum Linkage {
    EXTERNAL,
    PRIVATE,
    INTERNAL,
    AVAILABLE_EXTERNALLY,
    LINKONCE,
    LINKONCE_ODR,
    WEAK,
    WEAK_ODR,
    COMMON,
    APPENDING,
    EXTERN_WEAK;

    /** Whether no other module can name the global. */
    public boolean isLocal() {
        return this == PRIVATE || this == INTERNAL;
    }

    /** Whether the linker may choose a definition that behaves differently. */
    public boolean isInterposable() {
        return this == LINKONCE || this == WEAK || this == COMMON || this == EXTERN_WEAK;
    }

    /** Whether the linker may choose another definition, be it only another compilation of the same source. */
    public boolean isReplaceable() {
        return isInterposable() || this == LINKONCE_ODR || this == WEAK_ODR || this == AVAILABLE_EXTERNALLY;
    }

    /** Whether the definition can go when this module does not use it. */
    public boolean isDiscardable() {
        return isLocal() || this == LINKONCE || this == LINKONCE_ODR || this == AVAILABLE_EXTERNALLY;
    }
}
