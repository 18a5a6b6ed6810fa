package dev.irmill.codegen.object;

/** Receives a global's contents in address order. */
public interface DataSink {
    /** Bytes, which the sink must not change. */
    void bytes(byte[] bytes);

    /** The low 1, 2, 4 or 8 bytes of a number, in little-endian order. */
    void integer(long value, int size);

    void zeros(long count);

    /** A field of 1, 2, 4 or 8 bytes for the linker to fill. The address has a base. */
    void address(Address address, int size);
}
