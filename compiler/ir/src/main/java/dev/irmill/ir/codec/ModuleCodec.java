package dev.irmill.ir.codec;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a module compactly, and decodes it several times faster than its text is parsed.
 *
 * <p>The encoding is a stream of variable-length numbers. Strings, types, constants, attribute sets and call sites are
 * spelled out where they are first used, and are an index from then on. It keeps all that the printer prints. It does
 * not keep ids or the order of a block's predecessors: a decoded function has them in the order of its blocks.
 *
 * <p>It is for bytes that this program wrote: decoding neither checks nor verifies, and nothing stored depends on it.
 * It holds ordinals and flag bits as they are, so its version is the build that wrote it.
 */
public final class ModuleCodec {
    private ModuleCodec() {}

    /** @param build names the code that is running, and must change whenever a class of the IR does */
    public static byte[] encode(IrModule module, String build) {
        Sink sink = new Sink();
        sink.bytes(headerOf(build));
        new ModuleEncoder(sink, module).encode();
        return sink.toArray();
    }

    /** Returns null for bytes that another build wrote. */
    public static @Nullable IrModule decode(byte[] bytes, String build, Job job) {
        byte[] header = headerOf(build);
        if (bytes.length < header.length || !Arrays.equals(bytes, 0, header.length, header, 0, header.length)) {
            return null;
        }
        return new ModuleDecoder(new Source(bytes, header.length), job).decode();
    }

    private static byte[] headerOf(String build) {
        return ("IRM " + build + "\n").getBytes(StandardCharsets.UTF_8);
    }
}
