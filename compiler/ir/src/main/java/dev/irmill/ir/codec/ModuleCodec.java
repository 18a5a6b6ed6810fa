package dev.irmill.ir.codec;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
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
 */
public final class ModuleCodec {
    /** Changes with the encoding, and with any enum whose ordinals it holds. */
    private static final byte VERSION = 1;

    private static final byte[] HEADER = {'I', 'R', 'M', VERSION};

    private ModuleCodec() {}

    public static byte[] encode(IrModule module) {
        Sink sink = new Sink();
        sink.bytes(HEADER);
        new ModuleEncoder(sink, module).encode();
        return sink.toArray();
    }

    /** Returns null for bytes of another version. */
    public static @Nullable IrModule decode(byte[] bytes, Job job) {
        if (bytes.length < HEADER.length || !Arrays.equals(bytes, 0, HEADER.length, HEADER, 0, HEADER.length)) {
            return null;
        }
        return new ModuleDecoder(new Source(bytes, HEADER.length), job).decode();
    }
}
