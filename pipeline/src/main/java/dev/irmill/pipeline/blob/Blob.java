package dev.irmill.pipeline.blob;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Bytes in their stored form: cut into chunks, each a zstd frame of its own. No row or buffer is then larger than a
 * chunk, whatever the size of the whole.
 *
 * @param hash of the uncompressed bytes
 * @param size of the uncompressed bytes
 * @param chunks never empty; all but the last hold {@link #CHUNK_BYTES}
 */
public record Blob(Hash hash, long size, List<byte[]> chunks) {
    /** Part of the stored format: two writers of one blob must cut it alike. */
    static final int CHUNK_BYTES = 1 << 20;

    public static Blob of(byte[] content) {
        BlobWriter writer = new BlobWriter();
        int offset = 0;
        do {
            int length = Math.min(CHUNK_BYTES, content.length - offset);
            writer.addChunk(content, offset, length);
            offset += length;
        } while (offset < content.length);
        return writer.finish();
    }

    /** Each of the blobs once, in the order in which their rows must be locked. */
    static SortedMap<Hash, Blob> byHash(Collection<Blob> blobs) {
        SortedMap<Hash, Blob> distinct = new TreeMap<>();
        blobs.forEach(blob -> distinct.put(blob.hash(), blob));
        return distinct;
    }

    public byte[] bytes() {
        byte[] content = new byte[Math.toIntExact(size)];
        int offset = 0;
        for (byte[] chunk : chunks) {
            offset += Compression.decompress(chunk, content, offset);
        }
        return content;
    }

    public void writeTo(OutputStream out) throws IOException {
        byte[] buffer = new byte[(int) Math.min(size, CHUNK_BYTES)];
        for (byte[] chunk : chunks) {
            out.write(buffer, 0, Compression.decompress(chunk, buffer, 0));
        }
    }

    public long compressedSize() {
        return chunks.stream().mapToLong(chunk -> chunk.length).sum();
    }
}
