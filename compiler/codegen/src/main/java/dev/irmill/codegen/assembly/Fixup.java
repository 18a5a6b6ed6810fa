package dev.irmill.codegen.assembly;

import dev.irmill.codegen.object.Relocation;
import org.jspecify.annotations.Nullable;

/**
 * A field whose value was not known when its bytes were made.
 *
 * @param offset from the start of its instruction or datum
 * @param value for a relative field: the address that, less the field's own, is to be stored
 */
public record Fixup(int offset, Kind kind, Expression value) {
    /** What a target knows of a field. */
    public interface Kind {
        int size();

        boolean isRelative();

        /** Whether the processor extends its sign, so that it cannot hold the upper half of the unsigned numbers. */
        boolean isSigned();

        /**
         * How the linker fills it in; null if it cannot.
         *
         * @param variant as in {@link Expression.Reference}
         * @param relative whether the field's own address is subtracted, because of its kind or of its expression
         */
        @Nullable
        Relocation relocation(String symbol, String variant, boolean relative);

        default boolean holds(long value) {
            int unused = Long.SIZE - Byte.SIZE * size();
            return value << unused >> unused == value || (!isSigned() && value << unused >>> unused == value);
        }
    }
}
