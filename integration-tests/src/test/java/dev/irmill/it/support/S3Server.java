package dev.irmill.it.support;

import dev.irmill.cli.embedded.Ports;
import dev.irmill.pipeline.blob.S3Properties;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.apache5.ProxyConfiguration;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** A real S3 server, SeaweedFS, on loopback. It has one empty bucket, and wants keys. */
public final class S3Server implements AutoCloseable {
    private static final String BUCKET = "irmill";
    private static final String ACCESS_KEY = "irmill-tests";
    private static final String SECRET_KEY = "irmill-tests-secret";
    private static final String REGION = "us-east-1";

    private static final String IDENTITIES = """
            {"identities": [{"name": "irmill", "actions": ["Admin"],
                             "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}""".formatted(ACCESS_KEY, SECRET_KEY);

    private static final List<String> PARTS = List.of("s3", "master", "volume", "filer");

    private final URI endpoint;
    private final ProcessBuilder command;
    private final S3Client client;
    private final Thread shutdownHook = new Thread(this::kill);
    private volatile Process process;

    /** Starts it, with its data and its log in the folder. Without SeaweedFS the test is skipped, or fails in CI. */
    public S3Server(Path folder) throws IOException {
        Path program = program();
        Path home = Files.createDirectories(folder.toAbsolutePath());
        int[] ports = Ports.free(2 * PARTS.size());
        endpoint = URI.create("http://" + Ports.LOOPBACK + ":" + ports[0]);
        command = new ProcessBuilder(commandLine(program, home, ports))
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        home.resolve("weed.log").toFile()));
        command.environment().clear();
        client = connect(endpoint);
        Runtime.getRuntime().addShutdownHook(shutdownHook);
        start();
    }

    /** On the path, or where {@code .ci/run} installs it. */
    private static Path program() {
        String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
        String folders = System.getenv("PATH") + File.pathSeparator + cache + "/irmill/seaweedfs/bin";
        Optional<Path> found = Stream.of(folders.split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, "weed"))
                .filter(Files::isExecutable)
                .findFirst();
        if (found.isPresent()) {
            return found.get();
        }
        if (System.getenv("IRMILL_REQUIRE_TOOLS") != null) {
            throw new AssertionError("SeaweedFS is not installed");
        }
        System.err.println("Skipping a test that needs an S3 server: SeaweedFS's weed is not on the PATH");
        return Assumptions.abort("SeaweedFS's weed is not on the PATH");
    }

    private static List<String> commandLine(Path program, Path home, int[] ports) throws IOException {
        List<String> words = new ArrayList<>(List.of(
                program.toString(),
                "-logdir=" + home,
                "server",
                "-dir=" + home,
                "-ip=" + Ports.LOOPBACK,
                "-ip.bind=" + Ports.LOOPBACK,
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=1024",
                "-volume.max=100",
                "-volume.minFreeSpace=100MiB",
                "-filer.localSocket=filer.sock",
                "-s3",
                "-s3.localSocket=s3.sock",
                "-s3.port.iceberg=0",
                "-s3.config=" + Files.writeString(home.resolve("identities.json"), IDENTITIES)));
        for (int i = 0; i < PARTS.size(); i++) {
            words.add("-" + PARTS.get(i) + ".port=" + ports[2 * i]);
            words.add("-" + PARTS.get(i) + ".port.grpc=" + ports[2 * i + 1]);
        }
        return words;
    }

    private static S3Client connect(URI endpoint) {
        ProxyConfiguration noProxy = ProxyConfiguration.builder()
                .useSystemPropertyValues(false)
                .useEnvironmentVariableValues(false)
                .build();
        return S3Client.builder()
                .endpointOverride(endpoint)
                .forcePathStyle(true)
                .region(Region.of(REGION))
                .defaultsMode(DefaultsMode.STANDARD)
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY)))
                .httpClientBuilder(Apache5HttpClient.builder().proxyConfiguration(noProxy))
                .build();
    }

    /** Starts it again after a {@link #kill}, and returns when it takes objects. */
    public void start() throws IOException {
        process = command.start();
        Api.eventually()
                .alias("SeaweedFS takes objects")
                .failFast("SeaweedFS has exited", () -> !process.isAlive())
                .untilAsserted(this::writeProbe);
    }

    private void writeProbe() {
        if (client.listBuckets().buckets().isEmpty()) {
            client.createBucket(request -> request.bucket(BUCKET));
        }
        client.putObject(request -> request.bucket(BUCKET).key("probe"), RequestBody.fromBytes(new byte[1 << 16]));
        client.deleteObject(request -> request.bucket(BUCKET).key("probe"));
    }

    /** {@code kill -9}. */
    public void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    /** What a service needs in its environment to keep blobs here. */
    public Map<String, String> environment() {
        return Map.of(
                "IRMILL_BLOBS_S3_ENDPOINT", endpoint.toString(),
                "IRMILL_BLOBS_S3_BUCKET", BUCKET,
                "IRMILL_BLOBS_S3_ACCESS_KEY", ACCESS_KEY,
                "IRMILL_BLOBS_S3_SECRET_KEY", SECRET_KEY);
    }

    /** The same for a blob store of a test's own. */
    public S3Properties properties(String prefix) {
        return new S3Properties(endpoint, BUCKET, ACCESS_KEY, SECRET_KEY, REGION, prefix, true);
    }

    /** The size of each object whose key starts so. */
    public Map<String, Long> objects(String prefix) {
        Map<String, Long> sizes = new TreeMap<>();
        client.listObjectsV2Paginator(request -> request.bucket(BUCKET).prefix(prefix))
                .contents()
                .forEach(object -> sizes.put(object.key(), object.size()));
        return sizes;
    }

    @Override
    public void close() {
        kill();
        client.close();
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
    }
}
