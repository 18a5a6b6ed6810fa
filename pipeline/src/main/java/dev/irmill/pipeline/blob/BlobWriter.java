package dev.irmill.pipeline.blob;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hashes and compresses blobs a chunk at a time, so that a stream is never held whole. For one thread. */
public final class BlobWriter {
    /** The fastest ordinary level; IR text still shrinks about sevenfold. */
    private static final int LEVEL = 1;

    private final MessageDigest digest = Hash.newDigest();
    private final List<byte[]> chunks = new ArrayList<>();
    private long size;
    private byte[] plain = {};
    private byte[] compressed = {};

    /** Reads a stream to its end. Returns null, and leaves the rest unread, if it is longer than the limit. */
    public @Nullable Blob read(InputStream in, long limit) throws IOException {
        if (plain.length == 0) {
            plain = new byte[Blob.CHUNK_BYTES];
        }
        int length;
        do {
            length = in.readNBytes(plain, 0, plain.length);
            if (length > 0 || chunks.isEmpty()) {
                addChunk(plain, 0, length);
            }
        } while (length == plain.length && size <= limit);
        Blob blob = finish();
        return blob.size() <= limit ? blob : null;
    }

    void addChunk(byte[] bytes, int offset, int length) {
        int bound = (int) Zstd.compressBound(length);
        if (compressed.length < bound) {
            compressed = new byte[bound];
        }
        long written = Zstd.compressByteArray(compressed, 0, bound, bytes, offset, length, LEVEL);
        chunks.add(Arrays.copyOf(compressed, (int) written));
        digest.update(bytes, offset, length);
        size += length;
    }

    /** The blob so far; the writer is then ready for the next. */
    Blob finish() {
        Blob blob = new Blob(Hash.fromBytes(digest.digest()), size, List.copyOf(chunks));
        chunks.clear();
        size = 0;
        return blob;
    }
}
