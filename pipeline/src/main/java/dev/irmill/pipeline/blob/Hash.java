package dev.irmill.pipeline.blob;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A SHA-256 hash. */
public record Hash(@JsonValue String hex) implements Comparable<Hash> {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Hash {}

    public static Hash of(byte[] content) {
        return fromBytes(newDigest().digest(content));
    }

    public static Hash fromBytes(byte[] hash) {
        return new Hash(HexFormat.of().formatHex(hash));
    }

    /** The hash in a column that may be null. */
    public static @Nullable Hash fromColumn(byte @Nullable [] hash) {
        return hash == null ? null : fromBytes(hash);
    }

    public static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    public byte[] bytes() {
        return HexFormat.of().parseHex(hex);
    }

    /** The hashes as the value of a {@code bytea[]} parameter. */
    public static byte[][] toSqlArray(Collection<Hash> hashes) {
        return hashes.stream().map(Hash::bytes).toArray(byte[][]::new);
    }

    @Override
    public int compareTo(Hash other) {
        return hex.compareTo(other.hex);
    }

    @Override
    public String toString() {
        return hex;
    }
}
