package dev.irmill.pipeline.input;

/**
 * How much one batch's archives may hold. A small archive can unpack to any size, so both are checked while reading.
 *
 * @param entries the most entries, whether they are modules or not
 * @param unpackedBytes the most bytes after decompression
 */
public record InputLimits(int entries, long unpackedBytes) {
    public static final InputLimits DEFAULT = new InputLimits(5_000_000, 1L << 40);
}
