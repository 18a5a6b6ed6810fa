package dev.irmill.it.cluster;

import dev.irmill.backend.amdgpu.AmdgpuApplication;
import dev.irmill.backend.x86.X86Application;
import dev.irmill.cli.embedded.Ports;
import dev.irmill.cli.embedded.Postgres;
import dev.irmill.frontend.FrontendApplication;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.S3Server;
import dev.irmill.midend.MidendApplication;
import dev.irmill.results.ResultsStoreApplication;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * The brokers, the database and the services as separate processes on loopback. Each service is started with the
 * environment that {@code docker-compose.yml} gives it, less the container network's addresses.
 */
public final class Cluster implements AutoCloseable {
    public static final String TOKEN = "cluster-token";
    public static final String STORE = "results-store";
    public static final String MIDEND = "midend-svc";
    public static final Duration LOCK = Brokers.LOCK;

    /** For processes that start often and do little. */
    public static final List<String> QUICK_JVM = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx768m");

    /** Without the jars, as in an IDE, services run from this JVM's class path. */
    private static final Map<String, Class<?>> MAIN_CLASSES = Map.of(
            STORE,
            ResultsStoreApplication.class,
            "frontend-svc",
            FrontendApplication.class,
            MIDEND,
            MidendApplication.class,
            "backend-x86-svc",
            X86Application.class,
            "backend-amdgpu-svc",
            AmdgpuApplication.class);

    private final Path folder;
    private final ComposeFile compose = ComposeFile.read();
    private final int databasePort = Ports.free(1)[0];
    private final List<Node> services = new ArrayList<>();
    private final Thread shutdownHook = new Thread(this::killAll);
    private final Brokers brokers;
    private volatile Postgres postgres;
    private volatile PgBouncer pooler;
    private volatile S3Server s3;

    /** Starts one broker and the database. Every process's log is in the folder. */
    public Cluster(Path folder) throws IOException {
        this(folder, Topology.COMPOSE, Map.of());
    }

    public Cluster(Path folder, Topology topology, Map<String, String> brokerSettings) throws IOException {
        this.folder = Files.createDirectories(folder.toAbsolutePath());
        brokers = new Brokers(this.folder, topology.brokers(), brokerSettings);
        Runtime.getRuntime().addShutdownHook(shutdownHook);
        startDatabase();
        if (topology.pooled()) {
            pooler = PgBouncer.start(this.folder, databasePort, password());
        }
        if (topology.s3()) {
            s3 = new S3Server(this.folder.resolve("s3"));
        }
    }

    /** The start of a command that runs this JDK. */
    public static List<String> java(List<String> prefix, List<String> flags) {
        List<String> command = new ArrayList<>(prefix);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        return command;
    }

    /**
     * Starts one more process of a service.
     *
     * @param prefix a program to run Java under, such as {@code taskset}
     */
    public Node start(String service, List<String> prefix, List<String> jvmFlags, Map<String, String> settings)
            throws IOException {
        List<String> command = java(prefix, jvmFlags);
        String module = compose.moduleOf(service);
        if (Boolean.getBoolean("irmill.jars")) {
            command.addAll(List.of("-jar", jarOf(module).toString()));
        } else {
            command.addAll(List.of(
                    "-cp",
                    System.getProperty("java.class.path"),
                    MAIN_CLASSES.get(module).getName()));
            command.add("--spring.flyway.enabled=" + service.equals(STORE));
        }
        int port = Ports.free(1)[0];
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().putAll(environment(service, port));
        builder.environment().putAll(settings);
        String name = service + "-" + services.size();
        Node node = new Node(name, builder, port, folder.resolve(name + ".log"));
        services.add(node);
        node.start();
        return node;
    }

    private static Path jarOf(String module) throws IOException {
        try (Stream<Path> files = Files.list(ComposeFile.root().resolve(module).resolve("target"))) {
            return files.filter(file -> file.toString().endsWith("-app.jar"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    private Map<String, String> environment(String service, int port) throws IOException {
        Map<String, String> environment =
                compose.environment(service, Map.of("IRMILL_TOKEN", TOKEN, "IRMILL_DB_PASSWORD", password()));
        String database = Ports.LOOPBACK + ":" + (pooler == null ? databasePort : pooler.port());
        environment.replaceAll((name, value) ->
                value.replace("kafka:9092", brokers.addresses()).replace("postgres:5432", database));
        environment.put("SERVER_ADDRESS", Ports.LOOPBACK);
        environment.put("SERVER_PORT", Integer.toString(port));
        s3().ifPresent(server -> environment.putAll(server.environment()));
        return environment;
    }

    private String password() throws IOException {
        return Postgres.password(folder.resolve("postgres"));
    }

    public JdbcTemplate jdbc() throws IOException {
        return new JdbcTemplate(new DriverManagerDataSource(Postgres.url(databasePort), Postgres.USER, password()));
    }

    public Brokers brokers() {
        return brokers;
    }

    Optional<S3Server> s3() {
        return Optional.ofNullable(s3);
    }

    Optional<Node> pooler() {
        return Optional.ofNullable(pooler).map(PgBouncer::node);
    }

    public void startDatabase() throws IOException {
        postgres = Postgres.start(folder.resolve("postgres"), databasePort);
    }

    /** The database's processes, the main one first. */
    private List<ProcessHandle> databaseProcesses() throws IOException {
        ProcessHandle server = postgres.process().orElseThrow();
        return Stream.concat(Stream.of(server), server.descendants()).toList();
    }

    /** Every process of the cluster but those of one service. */
    public List<ProcessHandle> processesBut(String service) throws IOException {
        Stream<Node> others = services.stream().filter(node -> !node.toString().startsWith(service));
        Stream<ProcessHandle> jvms =
                Stream.concat(brokers.nodes().stream(), others).map(Node::handle);
        return Stream.concat(jvms, databaseProcesses().stream()).toList();
    }

    /** {@code kill -9} of every one of its processes, as if its machine had died. */
    public void killDatabase() throws IOException {
        List<ProcessHandle> processes = databaseProcesses();
        processes.forEach(ProcessHandle::destroyForcibly);
        Api.eventually()
                .until(() -> processes.stream()
                        .noneMatch(process -> process.info().command().isPresent()));
    }

    private void killAll() {
        services.forEach(Node::kill);
        brokers.close();
        pooler().ifPresent(Node::kill);
        try {
            if (postgres != null) {
                postgres.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        killAll();
        s3().ifPresent(S3Server::close);
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
    }

    /** The options that the launcher and the image give a process that compiles, with a heap of one size. */
    public static List<String> throughputJvm(String heap) {
        Path options = ComposeFile.root().resolve("cli/src/main/dist/conf/throughput.options");
        return List.of("@" + options, "-Xms" + heap, "-Xmx" + heap);
    }
}
