package dev.irmill.cli.embedded;

import dev.irmill.pipeline.service.Disk;
import dev.irmill.pipeline.service.Routine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.utils.internals.Exit;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.util.FileSystemUtils;

/**
 * The embedded broker and database. The broker starts when it is asked for, and one that stops by itself is started again.
 *
 * <p>A full disk stops both: PostgreSQL exits, and Kafka would halt the JVM. They come back on their ports when there
 * is room, and the services treat the time between as any other outage.
 *
 * <p>Only PostgreSQL's data outlives a run. The broker starts empty each time, which is quicker than recovering its
 * logs, and the store sends again whatever was on the bus.
 */
final class Servers {
    private static final Logger LOG = LoggerFactory.getLogger(Servers.class);
    private static final long WATCH_MILLIS = 1_000;

    /** A broker that has failed may never finish stopping. */
    private static final long FAILED_BROKER_STOP_SECONDS = 30;

    /** Members of a new group learn their assignment from a heartbeat, so these are quick until all have it. */
    private static final Map<String, String> QUICK_HEARTBEATS = Map.of("group.share.heartbeat.interval.ms", "50");

    private final Path kafkaFolder;
    private final Path postgresFolder;
    private final Disk disk;
    private final int brokerPort;
    private final int controllerPort;
    private final int databasePort;
    private final String databasePassword;
    private final BrokerLogin login = new BrokerLogin(UUID.randomUUID().toString());
    private final List<Path> linkHolders = new CopyOnWriteArrayList<>();
    private final Routine watch = new Routine("servers", this::watch);

    private volatile @Nullable CompletableFuture<Broker> broker;
    private volatile CompletableFuture<Postgres> postgres;
    private volatile boolean brokerHasFailed;
    private volatile Consumer<String> listener = news -> {};
    private boolean wasFull;
    private boolean closed;

    /** Returns while the database is starting. */
    Servers(Path folder, int brokerPort, int controllerPort, int databasePort) throws IOException {
        this.kafkaFolder = folder.resolve(FolderLayout.KAFKA);
        this.postgresFolder = FolderLayout.privateFolder(folder.resolve(FolderLayout.POSTGRES));
        this.disk = new Disk(folder);
        this.brokerPort = brokerPort;
        this.controllerPort = controllerPort;
        this.databasePort = databasePort;
        this.databasePassword = Postgres.password(postgresFolder);
        this.postgres = startPostgres();
    }

    /** The Spring properties that lead a service to them. */
    Map<String, String> connections() {
        Map<String, String> connections = new HashMap<>(login.clientProperties());
        connections.put("spring.kafka.bootstrap-servers", Ports.LOOPBACK + ":" + brokerPort);
        connections.put("spring.datasource.url", Postgres.url(databasePort));
        connections.put("spring.datasource.username", Postgres.USER);
        connections.put("spring.datasource.password", databasePassword);
        return connections;
    }

    /** @param migrates whether to bring the schema up to date, for services that leave Flyway out */
    StartAfter startAfter(boolean migrates) {
        CompletableFuture<Postgres> started = postgres;
        return new StartAfter(migrates ? inBackground(() -> migrate(started.join())) : started);
    }

    private Postgres migrate(Postgres started) throws IOException {
        Schema.migrate(
                new SimpleDriverDataSource(new Driver(), Postgres.url(databasePort), Postgres.USER, databasePassword));
        return started;
    }

    /** The broker, which the first call sets off. */
    synchronized CompletableFuture<Broker> broker() {
        if (closed) {
            throw new IllegalStateException("the embedded pipeline has stopped");
        }
        if (broker == null) {
            Exit.setHaltProcedure(this::insteadOfHalting);
            Exit.setExitProcedure(this::insteadOfHalting);
            broker = startBroker(QUICK_HEARTBEATS);
        }
        return broker;
    }

    /** Begins to look after them, once those that were asked for are up. */
    void supervise() {
        watch.start();
    }

    /** The listener gets a sentence for the user when the disk fills or has room again, or a server stops. */
    void tell(Consumer<String> listener) {
        this.listener = listener;
    }

    private CompletableFuture<Postgres> startPostgres() {
        return inBackground(() -> Postgres.start(postgresFolder, databasePort));
    }

    private CompletableFuture<Broker> startBroker(Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(login.brokerSettings());
        settings.putAll(more);
        return inBackground(() -> {
            FileSystemUtils.deleteRecursively(kafkaFolder);
            Path logs = withoutComma(FolderLayout.privateFolder(kafkaFolder));
            Broker started = Broker.start(logs, brokerPort, controllerPort, settings);
            try {
                BusLayout.lay(login.clientSettings(Ports.LOOPBACK + ":" + brokerPort));
            } catch (KafkaException e) {
                LOG.warn("Leaving the topics to the services: {}", e.toString());
            }
            return started;
        });
    }

    /** Kafka splits its folder's path at each comma, so it reaches such a folder through a link. */
    private Path withoutComma(Path folder) throws IOException {
        if (!folder.toString().contains(",")) {
            return folder;
        }
        Path holder = Files.createTempDirectory("irmill");
        linkHolders.add(holder);
        return Files.createSymbolicLink(holder.resolve(FolderLayout.KAFKA), folder);
    }

    private void insteadOfHalting(int status, @Nullable String message) {
        brokerHasFailed = true;
        throw new IllegalStateException("the broker has failed; the lines before this one say why");
    }

    private void watch() throws InterruptedException {
        Thread.sleep(WATCH_MILLIS);
        boolean full = wasFull ? !disk.hasRoomToStart() : disk.isFull();
        if (full != wasFull) {
            wasFull = full;
            announce(
                    full
                            ? "the disk that holds " + disk.folder() + " is full; work goes on when there is room"
                            : "the disk has room again");
        }
        if (disk.hasRoomToStart()) {
            reviveAny();
        }
    }

    private synchronized void reviveAny() {
        if (!closed && !isDatabaseRunning()) {
            announce("PostgreSQL has stopped, and is started again; see the logs in " + disk.folder());
            postgres = startPostgres();
            postgres.join();
        }
        if (!closed && broker != null && (brokerHasFailed || broker.isCompletedExceptionally())) {
            announce("the broker has stopped, and is started again; see the logs in " + disk.folder());
            stopBroker().join();
            brokerHasFailed = false;
            broker = startBroker(Map.of());
            broker.join();
        }
    }

    private boolean isDatabaseRunning() {
        try {
            return !postgres.isCompletedExceptionally()
                    && postgres.join().process().isPresent();
        } catch (IOException pidFileHasGone) {
            return false;
        }
    }

    private void announce(String news) {
        LOG.warn("{}", news);
        listener.accept(news);
    }

    /**
     * Stops them.
     *
     * @param processEnds whether the broker may be left to end with the JVM: nothing that it holds is kept
     */
    void stop(boolean processEnds) {
        watch.stop();
        synchronized (this) {
            closed = true;
        }
        CompletableFuture<Void> database = stop(postgres);
        if (!processEnds) {
            stopBroker().join();
            Exit.resetHaltProcedure();
            Exit.resetExitProcedure();
        }
        database.join();
        linkHolders.forEach(holder -> closeQuietly(() -> FileSystemUtils.deleteRecursively(holder)));
    }

    private CompletableFuture<Void> stopBroker() {
        if (broker == null) {
            return CompletableFuture.completedFuture(null);
        }
        CompletableFuture<Void> stopped = stop(broker);
        return brokerHasFailed
                ? stopped.orTimeout(FAILED_BROKER_STOP_SECONDS, TimeUnit.SECONDS)
                        .exceptionally(stuck -> null)
                : stopped;
    }

    /** A part that is still starting is stopped when it has started; one that failed to start needs nothing. */
    private static CompletableFuture<Void> stop(CompletableFuture<? extends AutoCloseable> part) {
        return part.thenAcceptAsync(Servers::closeQuietly, task -> new Thread(task, "embedded-stop").start())
                .exceptionally(neverStarted -> null);
    }

    static void closeQuietly(AutoCloseable part) {
        try {
            part.close();
        } catch (Exception e) {
            LOG.warn("A part of the embedded pipeline did not stop cleanly", e);
        }
    }

    private static <T> CompletableFuture<T> inBackground(Callable<T> work) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return work.call();
                    } catch (CompletionException e) {
                        throw e;
                    } catch (Exception e) {
                        throw new CompletionException(e);
                    }
                },
                task -> new Thread(task, "embedded-start").start());
    }
}
