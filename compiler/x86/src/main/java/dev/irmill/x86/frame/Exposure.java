package dev.irmill.x86.frame;

/** How likely a slot is to be overrun. Under a stack protector, slots lie in this order from the return address down. */
public enum Exposure {
    CANARY,
    LARGE_BUFFER,
    SMALL_BUFFER,
    ADDRESS_TAKEN,
    NONE;

    /** The more exposed of the two. */
    public Exposure max(Exposure other) {
        return compareTo(other) <= 0 ? this : other;
    }
}
