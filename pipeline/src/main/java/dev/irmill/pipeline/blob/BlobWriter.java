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
    /** A blob is held whole once it is compressed, and the database's driver makes a copy. */
    public static final long MAX_COMPRESSED_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private final MessageDigest digest = Hash.newDigest();
    private final List<byte[]> chunks = new ArrayList<>();
    private long size;
    private long compressedSize;
    private byte[] plain = {};
    private byte[] compressed = {};

    /** Reads a stream to its end. Returns null, and leaves the rest unread, if it is too long, plain or compressed. */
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
        } while (length == plain.length && isWithin(limit));
        boolean fits = isWithin(limit);
        Blob blob = finish();
        return fits ? blob : null;
    }

    private boolean isWithin(long limit) {
        return size <= limit && compressedSize <= MAX_COMPRESSED_BYTES;
    }

    void addChunk(byte[] bytes, int offset, int length) {
        int bound = (int) Zstd.compressBound(length);
        if (compressed.length < bound) {
            compressed = new byte[bound];
        }
        int written = Compression.compress(bytes, offset, length, compressed);
        chunks.add(Arrays.copyOf(compressed, written));
        digest.update(bytes, offset, length);
        size += length;
        compressedSize += written;
    }

    /** The blob so far; the writer is then ready for the next. */
    Blob finish() {
        Blob blob = new Blob(Hash.fromBytes(digest.digest()), size, List.copyOf(chunks));
        chunks.clear();
        size = 0;
        compressedSize = 0;
        return blob;
    }
}
