package dev.irmill.it.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.Local;
import dev.irmill.it.support.Programs;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.testing.Command;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code irmill serve} with its defaults, in a small heap and on a small disk of its own, beside other users. What it
 * prints stays in target/serve.out.
 */
class ServeIT {
    private static final List<String> JVM = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m");
    private static final int MEGABYTE = 1 << 20;

    /** Mounts the disk in the server's own namespace, so that it goes with the process. */
    private static final String ON_A_SMALL_DISK = "mount -t tmpfs -o size=400m,mode=755 none \"$0\" && exec \"$@\"";

    @TempDir
    static Path folder;

    private static boolean isRoot;
    private static Serve server;
    private static Api api;

    /** The data folder as this process reaches it. */
    private static Path data;

    @BeforeAll
    static void start() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path mountPoint = Files.createDirectory(folder.resolve("a, b (100%)"));
        isRoot = Files.getAttribute(folder, "unix:uid").equals(0);
        boolean mayMount = isRoot && Command.run("unshare", "--mount", "true").exitCode() == 0;
        List<String> prefix = mayMount
                ? List.of("unshare", "--mount", "sh", "-c", ON_A_SMALL_DISK, mountPoint.toString())
                : List.of();
        server = Serve.start(prefix, JVM, mountPoint, Path.of("target", "serve.out"));
        api = server.api();
        data = mayMount ? Path.of("/proc/" + server.process().pid() + "/root" + mountPoint) : mountPoint;
    }

    @AfterAll
    static void stop() throws IOException {
        if (server != null) {
            ProcessHandle postgres = postgres();
            server.close();
            assertThat(postgres.info().command()).as("PostgreSQL, after serve").isEmpty();
        }
    }

    private static ProcessHandle postgres() throws IOException {
        String pid =
                Files.readAllLines(data.resolve("postgres/data/postmaster.pid")).get(0);
        return ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
    }

    @Test
    void anotherUserGets403ForAllButHealth() {
        assumeTrue(isRoot, "only root can be another user");
        long id = api.compile("", Programs.programs(1, 1)).id();

        for (String request :
                List.of("GET /", "GET /api/v1/batches", "GET /actuator/prometheus", "DELETE /api/v1/batches/" + id)) {
            assertThat(asAnotherUser(request, "head -n 1 <&3")).as(request).contains(" 403");
        }
        assertThat(asAnotherUser("GET /actuator/health", "head -n 1 <&3")).contains(" 200");
        // A socket that its process has closed is listed as root's.
        asAnotherUser("DELETE /api/v1/batches/" + id, "true");

        assertThat(api.compile("", Programs.programs(1, 1)).counts().succeeded())
                .isOne();
        assertThat(api.batch(id).id()).isEqualTo(id);
    }

    private static String asAnotherUser(String request, String then) {
        String script = "exec 3<>/dev/tcp/127.0.0.1/$0; printf '%s HTTP/1.0\\r\\n\\r\\n' \"$1\" >&3; " + then;
        int port = api.server().getPort();
        return Command.run(
                        "setpriv",
                        "--reuid=4242",
                        "--regid=4242",
                        "--clear-groups",
                        "bash",
                        "-c",
                        script,
                        port,
                        request)
                .succeeded()
                .text();
    }

    @Test
    void theDataFolderIsClosedToOthersAlthoughItWasOpen() throws IOException {
        try (Stream<Path> parts = Files.list(data)) {
            assertThat(parts.toList())
                    .hasSizeGreaterThan(4)
                    .allSatisfy(part -> assertThat(rightsOf(part)).endsWith("------"));
        }
        // Where PostgreSQL must run as another user, that user may pass through.
        assertThat(rightsOf(data)).matches("rwx--.--.");
    }

    private static String rightsOf(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }

    @Test
    void bothOfTheBrokersPortsWantALogin() throws IOException {
        List<Integer> ports = listeningPorts(server.process().pid());
        ports.remove(Integer.valueOf(api.server().getPort()));

        assertThat(ports).hasSize(2);
        for (int port : ports) {
            assertThat(ask(port, 18, 0)).as("ApiVersions, which needs no login").isPositive();
            assertThatThrownBy(() -> ask(port, 60, 0), "DescribeCluster").isInstanceOf(IOException.class);
        }
    }

    private static List<Integer> listeningPorts(long pid) throws IOException {
        List<String> sockets = new ArrayList<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + pid + "/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    sockets.add(Files.readSymbolicLink(descriptor).toString());
                } catch (IOException closedMeanwhile) {
                    // A listening socket stays open.
                }
            }
        }
        Pattern listening = Pattern.compile(" \\w+:(\\w{4}) 0+:0000 0A(?: +\\S+){5} +(\\d+)");
        Path six = Path.of("/proc/net/tcp6");
        String rows = Files.readString(Path.of("/proc/net/tcp")) + (Files.exists(six) ? Files.readString(six) : "");
        return new ArrayList<>(listening
                .matcher(rows)
                .results()
                .filter(row -> sockets.contains("socket:[" + row.group(2) + "]"))
                .map(row -> Integer.parseInt(row.group(1), 16))
                .toList());
    }

    /** Sends one of Kafka's requests with every field zero, and returns the size of the answer. */
    private static int ask(int port, int key, int version) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout((int) Api.PATIENCE.toMillis());
            byte[] rest = new byte[key == 18 ? 6 : 9];
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            out.writeInt(2 * Short.BYTES + rest.length);
            out.writeShort(key);
            out.writeShort(version);
            out.write(rest);
            return new DataInputStream(socket.getInputStream()).readInt();
        }
    }

    @Test
    void aModuleThatWouldFillTheHeapEvenCompressedFailsAlone() {
        byte[] noise = new byte[80 * MEGABYTE];
        new Random(1).nextBytes(noise);
        Map<String, byte[]> modules = Programs.programs(1, 1);
        modules.put("noise.ll", noise);

        Batch batch = api.compile("", modules);

        assertThat(batch.counts()).isEqualTo(new Batch.Counts(2, 0, 1, 1, 0, 0));
        assertThat(Api.text(api.get("/api/v1/batches/" + batch.id() + "/failures")))
                .contains("once it is compressed");
    }

    @Test
    void moreStalledUploadsThanThreadsLeaveRoomForQuestions() throws IOException {
        List<Wire> stalled = new ArrayList<>();
        try {
            while (stalled.size() < 600) {
                stalled.add(Wire.stalledUpload(api));
            }

            Api.eventually().until(() -> api.get("/api/v1/batches").statusCode() == 200);
            assertThat(api.get("/actuator/health").statusCode()).isEqualTo(200);
            Wire refused = Api.eventually().until(() -> firstAnswered(stalled), Objects::nonNull);
            assertThat(refused.status()).isEqualTo("HTTP/1.1 503");
        } finally {
            for (Wire wire : stalled) {
                wire.close();
            }
        }
        Api.eventually()
                .until(() -> api.compile("", Programs.programs(1, 1)).counts().succeeded() == 1);
    }

    private static Wire firstAnswered(List<Wire> wires) throws IOException {
        for (Wire wire : wires) {
            if (wire.socket().getInputStream().available() > 0) {
                return wire;
            }
        }
        return null;
    }

    @Test
    void aFullDiskIsReportedAndOutlived() throws IOException {
        assumeTrue(data.startsWith("/proc"), "only root can mount a small disk");
        Map<String, byte[]> modules = Programs.programs(600, 10);
        long id = api.submit("", modules).id();
        Path filler = data.resolve("filler");

        // It takes whatever is freed, while the broker and the database are writing.
        try (OutputStream out = Files.newOutputStream(filler)) {
            Api.eventually().until(() -> {
                fill(out);
                return Api.text(api.get("/actuator/health")).contains("disk is full")
                        && server.printed().contains("is full");
            });
            assertThat(api.send(api.post("/api/v1/batches", Programs.program(1, 1)))
                            .statusCode())
                    .isEqualTo(507);
        }
        Files.delete(filler);

        Local.assertSameAsLocal(api, api.awaitEnd(id), modules);
        server.awaitHealth(200);
        assertThat(server.printed()).contains("has room again");
    }

    private static void fill(OutputStream out) {
        byte[] page = new byte[4 << 10];
        try {
            while (true) {
                out.write(page);
            }
        } catch (IOException full) {
            // That was the aim.
        }
    }

    @Test
    void aDatabaseThatHasDiedIsStartedAgain() throws IOException {
        postgres().destroyForcibly();

        Api.eventually().until(() -> server.printed().contains("PostgreSQL has stopped"));
        Api.eventually()
                .until(() -> api.compile("", Programs.programs(1, 1)).counts().succeeded() == 1);
        server.awaitHealth(200);
    }
}
