package dev.irmill.it.cluster;

import com.sun.security.auth.module.UnixSystem;
import dev.irmill.cli.embedded.Ports;
import dev.irmill.cli.embedded.Postgres;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** PgBouncer in front of a database, pooling transactions. It is given no setting for irmill's sake. */
public record PgBouncer(Node node, int port) implements AutoCloseable {
    /** The reset after each transaction makes any reliance on a session's state fail at once, not now and then. */
    private static final String SETTINGS = """
            [databases]
            postgres = host=%1$s port=%2$d

            [pgbouncer]
            listen_addr = %1$s
            listen_port = %3$d
            unix_socket_dir =
            auth_type = scram-sha-256
            auth_file = pgbouncer.users
            pool_mode = transaction
            server_reset_query_always = 1
            server_login_retry = 1
            """;

    /** Without the program the test is skipped, or fails in CI. */
    public static PgBouncer start(Path folder, int databasePort, String password) throws IOException {
        int port = Ports.free(1)[0];
        Files.writeString(folder.resolve("pgbouncer.ini"), SETTINGS.formatted(Ports.LOOPBACK, databasePort, port));
        Files.writeString(folder.resolve("pgbouncer.users"), "\"%s\" \"%s\"\n".formatted(Postgres.USER, password));
        List<String> command = new ArrayList<>(List.of(program().toString(), "pgbouncer.ini"));
        if (new UnixSystem().getUid() == 0) {
            // It refuses to run as root, and reads its files again as the user that it becomes.
            folder.toFile().setExecutable(true, false);
            command.add("--user=nobody");
        }
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        Node node = new Node("pgbouncer", builder, port, folder.resolve("pgbouncer.log"));
        node.start();
        return new PgBouncer(node, port);
    }

    public static boolean isInstalled() {
        return find().isPresent();
    }

    private static Path program() {
        if (!isInstalled() && System.getenv("IRMILL_REQUIRE_TOOLS") != null) {
            throw new AssertionError("PgBouncer is not installed");
        }
        return find().orElseGet(() -> Assumptions.abort("PgBouncer is not installed"));
    }

    private static Optional<Path> find() {
        return Stream.concat(Stream.of(System.getenv("PATH").split(File.pathSeparator, -1)), Stream.of("/usr/sbin"))
                .map(folder -> Path.of(folder, "pgbouncer"))
                .filter(Files::isExecutable)
                .findFirst();
    }

    @Override
    public void close() {
        node.kill();
    }
}
