package dev.irmill.pipeline.blob;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * zstd, with contexts that are kept, since setting one up costs as much as a small blob. They hold native memory, so
 * they are pooled rather than left to threads that come and go.
 */
final class Compression {
    /** The fastest ordinary level; IR text still shrinks about sevenfold. */
    private static final int LEVEL = 1;

    private static final Deque<ZstdCompressCtx> COMPRESSORS = new ConcurrentLinkedDeque<>();
    private static final Deque<ZstdDecompressCtx> DECOMPRESSORS = new ConcurrentLinkedDeque<>();

    private Compression() {}

    /** Writes one frame to the start of an array that has room for it, and returns its length. */
    static int compress(byte[] bytes, int offset, int length, byte[] into) {
        ZstdCompressCtx idle = COMPRESSORS.poll();
        ZstdCompressCtx context = idle == null ? new ZstdCompressCtx().setLevel(LEVEL) : idle;
        try {
            return context.compressByteArray(into, 0, into.length, bytes, offset, length);
        } finally {
            COMPRESSORS.push(context);
        }
    }

    /** Returns how many bytes the frame held. */
    static int decompress(byte[] frame, byte[] into, int offset) {
        ZstdDecompressCtx idle = DECOMPRESSORS.poll();
        ZstdDecompressCtx context = idle == null ? new ZstdDecompressCtx() : idle;
        try {
            return context.decompressByteArray(into, offset, into.length - offset, frame, 0, frame.length);
        } finally {
            DECOMPRESSORS.push(context);
        }
    }
}
