package dev.irmill.pipeline.bus;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.blob.Holder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The bytes of a record: a format byte, then the message as compressed JSON. A message too long for Kafka, such as the
 * report on a module of 100,000 functions, goes to the blob store, and the record holds its hash.
 */
public final class Envelopes {
    private static final byte INLINE = 1;
    private static final byte IN_BLOB = 2;

    /** Half of what a broker accepts by default. */
    private static final int MAX_INLINE = 512 << 10;

    /** As long as a topic keeps a record. */
    private static final Holder WHILE_ON_THE_BUS = new Holder.Lease(Duration.ofDays(1));

    /** Fields may come and go, so that services can be upgraded one at a time. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    /** A record that no number of tries will make sense of. */
    public static final class UnreadableException extends Exception {
        private static final long serialVersionUID = 1;

        UnreadableException(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    private final BlobStore blobs;

    public Envelopes(BlobStore blobs) {
        this.blobs = blobs;
    }

    public byte[] seal(Object message) {
        byte[] json = JSON.writeValueAsBytes(message);
        byte[] compressed = Zstd.compress(json, 1);
        if (compressed.length <= MAX_INLINE) {
            return prefixed(INLINE, compressed);
        }
        Blob blob = Blob.of(json);
        blobs.put(WHILE_ON_THE_BUS, List.of(blob));
        return prefixed(IN_BLOB, blob.hash().bytes());
    }

    public <T> T open(byte @Nullable [] envelope, Class<T> type) throws UnreadableException {
        if (envelope == null || envelope.length == 0) {
            throw new UnreadableException("the record is empty", null);
        }
        byte[] body = Arrays.copyOfRange(envelope, 1, envelope.length);
        try {
            byte[] json = switch (envelope[0]) {
                case INLINE -> Zstd.decompress(body);
                case IN_BLOB -> fetch(Hash.fromBytes(body));
                default -> throw new UnreadableException("unknown format " + envelope[0], null);
            };
            return JSON.readValue(json, type);
        } catch (JacksonException | ZstdException e) {
            throw new UnreadableException("not a " + type.getSimpleName(), e);
        }
    }

    private byte[] fetch(Hash hash) throws UnreadableException {
        Blob blob = blobs.get(List.of(hash)).get(hash);
        if (blob == null) {
            throw new UnreadableException("its blob " + hash + " is gone", null);
        }
        return blob.bytes();
    }

    private static byte[] prefixed(byte format, byte[] body) {
        return ByteBuffer.allocate(1 + body.length).put(format).put(body).array();
    }
}
