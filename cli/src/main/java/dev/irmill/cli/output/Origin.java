package dev.irmill.cli.output;

import dev.irmill.pipeline.BatchOption;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.blob.Hash;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What a module's artifacts were made from. Those of one origin belong together, whichever runs wrote them.
 *
 * @param source the hash of the module's source, where that is at hand
 */
public record Origin(String id, @Nullable String source) {
    /** Of a module that this process compiles, with that build of the compiler. */
    public static Origin local(byte[] source, CompileOptions options, String build) {
        String how = build + "\n" + contentOf(options);
        return new Origin(checksum(source) + checksum(how.getBytes(StandardCharsets.UTF_8)), null);
    }

    /**
     * Of a module that a service compiled with those options.
     *
     * @param stamp the hashes of its source and its optimized IR, as the service's archive gives them
     */
    public static Origin remote(String stamp, CompileOptions options) {
        return new Origin(
                checksum((stamp + contentOf(options)).getBytes(StandardCharsets.UTF_8)), stamp.split(" ", 2)[0]);
    }

    /** All of a batch's options that decide what is in its artifacts. */
    private static String contentOf(CompileOptions options) {
        StringBuilder text =
                new StringBuilder(options.toolchain() + "\n" + options.level().label());
        for (BatchOption option : options.refinements()) {
            text.append('\n').append(options.flag(option));
        }
        return text.toString();
    }

    boolean hasSource(byte[] bytes) {
        return Hash.of(bytes).hex().equals(source);
    }

    /** The processor computes these two, where a digest would cost a short run more than its start-up. */
    private static String checksum(byte[] bytes) {
        CRC32 high = new CRC32();
        CRC32C low = new CRC32C();
        high.update(bytes);
        low.update(bytes);
        return Long.toHexString(high.getValue() << Integer.SIZE | low.getValue());
    }
}
