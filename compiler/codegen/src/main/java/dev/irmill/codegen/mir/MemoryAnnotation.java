package dev.irmill.codegen.mir;

import dev.irmill.ir.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a memory access beyond its opcode and operands. To have one at all says that the access is neither
 * volatile nor atomic. An access without one is volatile, ordered, and aliases everything.
 *
 * @param alignment of the address, in bytes
 * @param invariant whether the memory never changes while the function runs
 * @param object the alloca or global that holds the memory, if that is known
 */
public record MemoryAnnotation(
        long alignment, boolean invariant, @Nullable Value object) {
    private static final MemoryAnnotation[] PLAIN = new MemoryAnnotation[Long.SIZE];

    static {
        Arrays.setAll(PLAIN, log2 -> new MemoryAnnotation(1L << log2, false, null));
    }

    /** An ordinary access of which only the alignment is known. */
    public static MemoryAnnotation plain(long alignment) {
        return PLAIN[Long.numberOfTrailingZeros(alignment)];
    }

    /** What is true of both accesses, in either order: for one instruction that stands for two. */
    public static @Nullable MemoryAnnotation merge(
            @Nullable MemoryAnnotation first, @Nullable MemoryAnnotation second) {
        if (first == null || second == null) {
            return null;
        }
        return new MemoryAnnotation(
                Math.min(first.alignment, second.alignment),
                first.invariant && second.invariant,
                first.object == second.object ? first.object : null);
    }
}
