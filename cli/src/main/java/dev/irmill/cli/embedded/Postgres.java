package dev.irmill.cli.embedded;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.util.FileSystemUtils;

/** A PostgreSQL server on loopback, with its data in a folder. It is durable, and asks for a generated password. */
public final class Postgres implements AutoCloseable {
    public static final String USER = "irmill";

    static final String PASSWORD = "password";

    private static final String DATA = "data";
    private static final String LOG = "postgres.log";
    private static final String WAIT_SECONDS = "600";

    private static final List<String> SETTINGS = List.of(
            "listen_addresses=" + Ports.LOOPBACK,
            "unix_socket_directories=",
            "shared_buffers=256MB",
            "work_mem=32MB",
            "random_page_cost=1.1",
            // Compiling a query takes longer than any of ours runs.
            "jit=off",
            // No replica reads the log, and no file of it need be written twice.
            "wal_level=minimal",
            "max_wal_senders=0",
            "wal_init_zero=off",
            "max_logical_replication_workers=0",
            "io_method=sync");

    private final Path folder;
    private final PostgresPrograms programs;

    private Postgres(Path folder, PostgresPrograms programs) {
        this.folder = folder;
        this.programs = programs;
    }

    public static String url(int port) {
        return "jdbc:postgresql://" + Ports.LOOPBACK + ":" + port + "/postgres?sslmode=disable";
    }

    /** The password of the folder's server, made on first use and readable by its user alone. */
    public static String password(Path folder) throws IOException {
        Path file = Files.createDirectories(folder).resolve(PASSWORD);
        if (!Files.exists(file)) {
            Path draft = Files.createTempFile(folder, PASSWORD, ".new", FolderLayout.OWNER_ONLY);
            Files.writeString(draft, UUID.randomUUID().toString(), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return Files.readString(file);
    }

    /** Starts the folder's server, making its database on first use. */
    public static Postgres start(Path folder, int port) throws IOException {
        password(folder);
        Postgres postgres = new Postgres(folder, PostgresPrograms.in(folder.toRealPath()));
        try {
            if (!Files.isDirectory(folder.resolve(DATA))) {
                postgres.initialize();
            }
            postgres.stopLeftover();
            postgres.launch(port);
        } catch (IOException e) {
            throw new IOException("PostgreSQL did not start (see " + folder.resolve(LOG) + "): " + e.getMessage(), e);
        }
        return postgres;
    }

    private void initialize() throws IOException {
        String draft = DATA + ".new";
        FileSystemUtils.deleteRecursively(folder.resolve(draft));
        programs.run(
                "initdb",
                "--pgdata=" + draft,
                "--username=" + USER,
                "--pwfile=" + PASSWORD,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C");
        Files.move(folder.resolve(draft), folder.resolve(DATA), StandardCopyOption.ATOMIC_MOVE);
    }

    /** A JVM that was killed leaves its server running; a machine that lost power leaves only the server's pid file. */
    private void stopLeftover() throws IOException {
        if (process().isPresent()) {
            close();
        }
        Files.deleteIfExists(pidFile());
    }

    /** pg_ctl gives the server a session of its own, so a Ctrl-C does not stop it before the services have drained. */
    private void launch(int port) throws IOException {
        Files.deleteIfExists(folder.resolve(LOG));
        String options = "-p " + port + " -c " + String.join(" -c ", SETTINGS);
        programs.run("pg_ctl", "start", "-D", DATA, "-l", LOG, "-t", WAIT_SECONDS, "-o", options);
    }

    private Path pidFile() {
        return folder.resolve(DATA).resolve("postmaster.pid");
    }

    /** The server's main process, if it runs. */
    public Optional<ProcessHandle> process() throws IOException {
        if (!Files.exists(pidFile())) {
            return Optional.empty();
        }
        String server = programs.server().toString();
        return Files.readAllLines(pidFile(), StandardCharsets.ISO_8859_1).stream()
                .findFirst()
                .filter(line -> line.matches("\\d{1,9}"))
                .flatMap(line -> ProcessHandle.of(Long.parseLong(line)))
                .filter(process ->
                        process.info().command().filter(server::equals).isPresent());
    }

    @Override
    public void close() throws IOException {
        if (process().isPresent()) {
            programs.run("pg_ctl", "stop", "-D", DATA, "-m", "fast", "-t", WAIT_SECONDS);
        }
    }
}
