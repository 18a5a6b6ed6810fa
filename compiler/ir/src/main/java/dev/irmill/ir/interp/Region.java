package dev.irmill.ir.interp;

import dev.irmill.ir.Names;

/** One allocated object: what a pointer may access, and so its provenance. Its contents belong to a run. */
public final class Region {
    /** Where the object comes from, and who can see it. */
    public enum Kind {
        GLOBAL,
        /** Memory of the caller, which other code sees too. */
        SHARED,
        /** Memory of the caller, which only the function uses until it returns: a {@code noalias} argument. */
        EXCLUSIVE,
        /** Memory that the caller fills and never reads again: a {@code byval} argument. */
        COPY,
        STACK,
        HEAP
    }

    final Kind kind;
    final String name;
    final long address;
    final long size;

    Region(Kind kind, String name, long address, long size) {
        this.kind = kind;
        this.name = name;
        this.address = address;
        this.size = size;
    }

    /** The address of one of its bytes. */
    public Scalar pointer(long offset) {
        return Scalar.address(address + offset, 0, this);
    }

    /** Whether the run made it, so that another run has no such object, or has it at another address. */
    boolean isLocal() {
        return kind == Kind.STACK || kind == Kind.HEAP;
    }

    boolean contains(long start, long length) {
        long offset = start - address;
        return offset >= 0 && length >= 0 && length <= size && offset <= size - length;
    }

    @Override
    public String toString() {
        return Names.display(name);
    }
}
