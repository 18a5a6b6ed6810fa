package dev.irmill.cli.embedded;

import static org.springframework.core.env.StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;

import dev.irmill.pipeline.bus.Topics;
import dev.irmill.pipeline.service.AccessConfiguration;
import dev.irmill.pipeline.service.BusMember;
import dev.irmill.pipeline.service.Disk;
import dev.irmill.pipeline.service.Outages;
import dev.irmill.pipeline.service.Service;
import dev.irmill.pipeline.service.WorkersNeeded;
import dev.irmill.pipeline.worker.Worker;
import dev.irmill.results.batch.Batches;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.support.ResourcePropertySource;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/**
 * The running system. The {@link Servers} and the services start side by side, and stop in the opposite order.
 * The database and the store always run; the broker and the workers from when they are first needed.
 */
public final class Embedded implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Embedded.class);
    private static final Duration READY_TIMEOUT = Duration.ofMinutes(5);
    private static final long READY_POLL_MILLIS = 20;

    /** Once each member has its assignment, the quick heartbeats that the broker starts with are a waste. */
    private static final Map<String, String> CALM_HEARTBEATS = Map.of("share.heartbeat.interval.ms", "10000");

    /** How far a start goes before it returns. */
    private enum Readiness {
        STORE,
        WORKERS_UNDER_WAY,
        WORKERS
    }

    private final DataFolder folder;
    private final Servers servers;
    private final CompletableFuture<ConfigurableApplicationContext> services = new CompletableFuture<>();
    private final Map<String, String> connections = new HashMap<>();
    private final Thread shutdownHook = new Thread(() -> stop(true), "embedded-shutdown");
    private final URI url;
    private final CompletableFuture<Void> workers = new CompletableFuture<>();
    private final AtomicBoolean workersAreCalled = new AtomicBoolean();
    private volatile boolean stopped;

    private Embedded(DataFolder folder, InetAddress address, int wantedPort) throws IOException {
        this.folder = folder;
        LogFile.open(folder.resolve(FolderLayout.LOG));
        int[] ports = Ports.free(4);
        int port = wantedPort == 0 ? ports[3] : wantedPort;
        url = urlOf(address, port);
        connections.put("server.address", address.getHostAddress());
        connections.put("server.port", Integer.toString(port));
        connections.put("irmill.store.spool", folder.path().toString());
        // The broker stops with the services, so nothing is gained by their taking leave of it.
        connections.put("irmill.worker.leave", "0s");
        connections.put("irmill.store.leave", "0s");
        // An application.properties in the working folder is some other project's.
        connections.put("spring.config.location", "optional:classpath:/application.properties");
        servers = new Servers(folder.path(), ports[0], ports[1], ports[2]);
        connections.putAll(servers.connections());
    }

    /**
     * Returns when every stage can take work. The system stops with the JVM, if it is not closed before.
     *
     * @param port 0 for any that is free
     * @throws DataFolder.InUseException if another process runs on the folder
     * @throws IOException with a message for the user
     */
    public static Embedded start(Path data, String host, int port) throws IOException {
        return start(data, host, port, Map.of());
    }

    /** Starts with Spring properties that override the environment's. */
    public static Embedded start(Path data, String host, int port, Map<String, String> settings) throws IOException {
        return start(data, host, port, settings, Readiness.WORKERS);
    }

    /**
     * Starts on any port of loopback, and returns when the store answers.
     *
     * @param expectsWork whether to start the broker and the workers at once, and not only when a request needs them
     */
    public static Embedded startForCommand(Path data, boolean expectsWork) throws IOException {
        return start(data, Ports.LOOPBACK, 0, Map.of(), expectsWork ? Readiness.WORKERS_UNDER_WAY : Readiness.STORE);
    }

    private static Embedded start(Path data, String host, int port, Map<String, String> settings, Readiness wanted)
            throws IOException {
        InetAddress address = InetAddress.getByName(host);
        DataFolder folder = DataFolder.own(data);
        Embedded system;
        try {
            Ports.requireFree(address, port);
            if (new Disk(folder.path()).isFull()) {
                throw new IOException("the disk that holds " + data + " is full");
            }
            system = new Embedded(folder, address, port);
        } catch (IOException | RuntimeException e) {
            folder.close();
            throw e;
        }
        Runtime.getRuntime().addShutdownHook(system.shutdownHook);
        try {
            if (wanted != Readiness.STORE) {
                system.callWorkers();
            }
            system.startServices(address, settings, wanted != Readiness.WORKERS);
            if (wanted == Readiness.WORKERS) {
                system.workers.join();
            } else if (!system.bean(Batches.class).running().isEmpty()) {
                system.callWorkers();
            }
            folder.announce(system.url);
            system.servers.supervise();
            return system;
        } catch (IOException | RuntimeException e) {
            LOG.error("The embedded pipeline did not start", e);
            system.close();
            throw new IOException(explain(e, folder), e);
        }
    }

    private static String explain(Exception fault, DataFolder folder) {
        Throwable cause = fault instanceof CompletionException && fault.getCause() != null ? fault.getCause() : fault;
        if (cause instanceof IOException) {
            return String.valueOf(cause.getMessage());
        }
        Throwable root = NestedExceptionUtils.getMostSpecificCause(cause);
        if (root instanceof IllegalArgumentException) {
            return String.valueOf(root.getMessage());
        }
        return "the embedded pipeline did not start (see %s): %s"
                .formatted(folder.resolve(FolderLayout.LOG), root.getMessage() == null ? root : root.getMessage());
    }

    private void startServices(InetAddress address, Map<String, String> settings, boolean forCommand)
            throws IOException {
        SpringApplication application = forCommand ? CommandServices.application() : serverApplication();
        application.setRegisterShutdownHook(false);
        application.setLogStartupInfo(false);
        Optional<PropertySource<?>> file = settingsFile();
        application.addInitializers(context -> {
            file.ifPresent(source -> context.getEnvironment()
                    .getPropertySources()
                    .addAfter(SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME, source));
            AccessConfiguration.requireTokenOffLoopback(
                    address, context.getEnvironment().getProperty("irmill.token", ""));
            context.getBeanFactory().addBeanPostProcessor(servers.startAfter(forCommand));
        });
        application.addListeners(ApplicationListener.<WorkersNeeded>forPayload(needed -> awaitWorkers()));
        String[] arguments = Stream.concat(connections.entrySet().stream(), settings.entrySet().stream())
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toArray(String[]::new);
        try {
            services.complete(forCommand ? CommandServices.run(application, arguments) : application.run(arguments));
        } catch (RuntimeException e) {
            services.completeExceptionally(e);
            throw e;
        }
    }

    private static SpringApplication serverApplication() {
        SpringApplication application = Service.of(MonitoredServices.class, "irmill", 0);
        application.addPrimarySources(List.of(HeldBackBus.class));
        return application;
    }

    /** Sets off the broker, and then the parts that work on it, unless that has happened. */
    private void callWorkers() {
        if (!workersAreCalled.getAndSet(true)) {
            Thread starter = new Thread(this::startWorkers, "embedded-workers");
            starter.setDaemon(true);
            starter.start();
        }
    }

    private void startWorkers() {
        try {
            servers.broker().join();
            ConfigurableApplicationContext context = services.join();
            startBusMembers(context);
            awaitReady(context);
            workers.complete(null);
        } catch (IOException | RuntimeException | Error e) {
            workers.completeExceptionally(e);
        }
    }

    private synchronized void startBusMembers(ConfigurableApplicationContext context) {
        if (!stopped) {
            context.getBeansOfType(BusMember.class).values().forEach(BusMember::start);
        }
    }

    private void awaitWorkers() {
        callWorkers();
        try {
            workers.join();
        } catch (CompletionException e) {
            LOG.error("The embedded pipeline's workers did not start", e);
            throw new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, explain(e, folder), e);
        }
    }

    private Optional<PropertySource<?>> settingsFile() throws IOException {
        Path file = folder.resolve(FolderLayout.SETTINGS);
        return Files.exists(file)
                ? Optional.of(new ResourcePropertySource(new FileSystemResource(file)))
                : Optional.empty();
    }

    private void awaitReady(ConfigurableApplicationContext context) throws IOException {
        long deadline = System.nanoTime() + READY_TIMEOUT.toNanos();
        for (Map.Entry<String, HealthIndicator> part :
                context.getBeansOfType(HealthIndicator.class).entrySet()) {
            while (!isUp(part.getValue())) {
                if (stopped || System.nanoTime() - deadline > 0) {
                    throw new IOException("the embedded pipeline's " + part.getKey() + " did not become ready");
                }
                Outages.pause(READY_POLL_MILLIS);
            }
        }
        context.getBean(Topics.class)
                .configureGroups(context.getBean(Worker.class).lanes(), CALM_HEARTBEATS);
    }

    private static boolean isUp(HealthIndicator part) {
        return Optional.ofNullable(part.health())
                .filter(health -> health.getStatus().equals(Status.UP))
                .isPresent();
    }

    private static URI urlOf(InetAddress address, int port) throws IOException {
        String host = address.isAnyLocalAddress() ? Ports.LOOPBACK : address.getHostAddress();
        try {
            return new URI("http", null, host, port, null, null, null);
        } catch (URISyntaxException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    public URI url() {
        return url;
    }

    /** The listener gets a sentence for the user when the disk fills or has room again, or a server stops. */
    public void tell(Consumer<String> listener) {
        servers.tell(listener);
    }

    /** One of the services' beans, such as the {@code DataSource}. */
    public <T> T bean(Class<T> type) {
        return services.join().getBean(type);
    }

    /** Waits for the processes that found this system with {@link DataFolder#runningOn} to exit. */
    public void awaitGuests() throws IOException {
        folder.awaitGuests();
    }

    @Override
    public void close() {
        stop(false);
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException exiting) {
            // The hook has run, or will find nothing to do.
        }
    }

    private synchronized void stop(boolean processEnds) {
        if (stopped) {
            return;
        }
        stopped = true;
        Servers.closeQuietly(folder::withdraw);
        if (services.isDone() && !services.isCompletedExceptionally()) {
            Servers.closeQuietly(services.join());
        }
        servers.stop(processEnds);
        // While the broker runs, the folder is this process's.
        if (!processEnds) {
            Servers.closeQuietly(folder);
        }
    }
}
