package dev.irmill.pipeline.blob;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.commons.io.IOUtils;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.apache5.ProxyConfiguration;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/** The packs in an S3 bucket. Every fault is a {@link BucketException}. */
final class Bucket implements AutoCloseable {
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(3);

    private final S3Properties properties;
    private final S3Client client;

    /**
     * Left to itself the SDK would look for credentials, a region, a proxy and its defaults in the environment, in the
     * user's files and at the instance metadata address. Each is given here, so that it talks to the endpoint alone.
     */
    Bucket(S3Properties properties) {
        this.properties = properties;
        AwsBasicCredentials keys = AwsBasicCredentials.create(properties.accessKey(), properties.secretKey());
        ProxyConfiguration noProxy = ProxyConfiguration.builder()
                .useSystemPropertyValues(false)
                .useEnvironmentVariableValues(false)
                .build();
        this.client = S3Client.builder()
                .endpointOverride(Objects.requireNonNull(properties.endpoint()))
                .region(Region.of(properties.region()))
                .credentialsProvider(StaticCredentialsProvider.create(keys))
                .overrideConfiguration(settings ->
                        settings.defaultProfileFile(ProfileFile.aggregator().build()))
                .defaultsMode(DefaultsMode.STANDARD)
                .fipsEnabled(false)
                .dualstackEnabled(false)
                .disableS3ExpressSessionAuth(true)
                .httpClientBuilder(Apache5HttpClient.builder().proxyConfiguration(noProxy))
                .forcePathStyle(properties.pathStyle())
                // Not every compatible server takes checksums in trailers, or signatures between chunks.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(settings -> settings.chunkedEncodingEnabled(false))
                .build();
    }

    private String keyOf(UUID pack) {
        return properties.prefix() + pack;
    }

    /** Writes the blobs' chunks end to end. */
    void write(UUID pack, List<Blob> blobs) {
        long length = blobs.stream().mapToLong(Blob::compressedSize).sum();
        RequestBody body = RequestBody.fromContentProvider(() -> chunksOf(blobs), length, "application/zstd");
        try {
            client.putObject(request -> request.bucket(properties.bucket()).key(keyOf(pack)), body);
        } catch (SdkException e) {
            throw fault("write to", e);
        }
    }

    private static InputStream chunksOf(List<Blob> blobs) {
        List<ByteArrayInputStream> chunks = blobs.stream()
                .flatMap(blob -> blob.chunks().stream())
                .map(ByteArrayInputStream::new)
                .toList();
        return new SequenceInputStream(Collections.enumeration(chunks));
    }

    /** Reads some blobs of one pack, in one request. Returns none if the pack is gone. */
    List<Blob> read(List<PackedBlob> places) {
        List<PackedBlob> inOrder = places.stream()
                .sorted(Comparator.comparingLong(PackedBlob::offset))
                .toList();
        PackedBlob first = inOrder.get(0);
        String range = "bytes=" + first.offset() + "-"
                + (inOrder.get(inOrder.size() - 1).end() - 1);
        try (InputStream in = client.getObject(request ->
                request.bucket(properties.bucket()).key(keyOf(first.pack())).range(range))) {
            return cut(in, inOrder);
        } catch (NoSuchKeyException gone) {
            return List.of();
        } catch (SdkException | IOException e) {
            throw fault("read from", e);
        }
    }

    private static List<Blob> cut(InputStream in, List<PackedBlob> places) throws IOException {
        List<Blob> blobs = new ArrayList<>();
        long position = places.get(0).offset();
        for (PackedBlob place : places) {
            in.skipNBytes(place.offset() - position);
            List<byte[]> chunks = new ArrayList<>();
            for (int length : place.chunkLengths()) {
                chunks.add(IOUtils.readFully(in, length));
            }
            blobs.add(new Blob(place.hash(), place.size(), chunks));
            position = place.end();
        }
        return blobs;
    }

    void delete(UUID pack) {
        try {
            client.deleteObject(request -> request.bucket(properties.bucket()).key(keyOf(pack)));
        } catch (SdkException e) {
            throw fault("delete from", e);
        }
    }

    /** Makes sure that the bucket exists and takes the keys. */
    void probe() {
        try {
            client.headBucket(request -> request.bucket(properties.bucket())
                    .overrideConfiguration(settings -> settings.apiCallTimeout(PROBE_TIMEOUT)));
        } catch (SdkException e) {
            throw fault("reach", e);
        }
    }

    private BucketException fault(String action, Exception cause) {
        return new BucketException("cannot " + action + " the " + properties + ": " + cause.getMessage(), cause);
    }

    @Override
    public void close() {
        client.close();
    }
}
