package dev.irmill.ir;

/** An opaque pointer into one address space. */
public final class PointerType extends Type {
    private final int addressSpace;

    PointerType(Types types, int addressSpace) {
        super(types, Kind.POINTER);
        this.addressSpace = addressSpace;
    }

    public int addressSpace() {
        return addressSpace;
    }

    @Override
    public String toString() {
        return addressSpace == 0 ? "ptr" : "ptr addrspace(" + addressSpace + ")";
    }
}
