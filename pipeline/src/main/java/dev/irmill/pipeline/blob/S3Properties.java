package dev.irmill.pipeline.blob;

import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code irmill.blobs.s3}. With none of the first four, blobs stay in PostgreSQL.
 *
 * @param prefix what the key of each object starts with
 * @param pathStyle whether the bucket is named in the path, rather than in the host's name
 */
@ConfigurationProperties(value = "irmill.blobs.s3", ignoreUnknownFields = false)
public record S3Properties(
        @Nullable URI endpoint,
        @DefaultValue("") String bucket,
        @DefaultValue("") String accessKey,
        @DefaultValue("") String secretKey,
        @DefaultValue("us-east-1") String region,
        @DefaultValue("irmill/") String prefix,
        @DefaultValue("true") boolean pathStyle) {
    public S3Properties {
        boolean all = endpoint != null && !bucket.isEmpty() && !accessKey.isEmpty() && !secretKey.isEmpty();
        boolean none = endpoint == null && bucket.isEmpty() && accessKey.isEmpty() && secretKey.isEmpty();
        if (!all && !none) {
            throw new IllegalArgumentException(
                    "irmill.blobs.s3 needs all of endpoint, bucket, access-key and secret-key, or none of them");
        }
        if (endpoint != null && endpoint.getHost() == null) {
            throw new IllegalArgumentException("irmill.blobs.s3.endpoint must be a URL, such as https://s3.example");
        }
    }

    public boolean isSet() {
        return endpoint != null;
    }

    /** Without the keys. */
    @Override
    public String toString() {
        return "bucket " + bucket + " at " + endpoint;
    }
}
