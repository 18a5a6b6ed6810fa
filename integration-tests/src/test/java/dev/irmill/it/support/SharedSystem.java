package dev.irmill.it.support;

import dev.irmill.cli.embedded.LogFile;
import dev.irmill.cli.embedded.MonitoredServices;
import dev.irmill.cli.embedded.Ports;
import dev.irmill.pipeline.service.Service;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.opentest4j.TestAbortedException;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.FileSystemUtils;

/** All five services in this JVM, started once for every test that asks for them. They have no token. */
public final class SharedSystem implements AutoCloseable {
    public static final int MAX_MODULE_BYTES = 5 << 20;
    public static final int MAX_UPLOAD_BYTES = 40 << 20;
    public static final int TIMEOUT_SECONDS = 20;

    private final Path folder = Files.createTempDirectory("irmill-shared");
    private final TrapStage traps = new TrapStage();
    private final FakeLlvm fake = FakeLlvm.in(folder.resolve("fake"));
    private final Backing backing;
    private final ConfigurableApplicationContext services;
    private final Api api;

    /** Hands the system to constructors, and closes it after the last test. */
    public static final class Resolver implements ParameterResolver {
        private static final AtomicBoolean TRIED = new AtomicBoolean();

        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == SharedSystem.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .computeIfAbsent(SharedSystem.class, unused -> start());
        }

        private static SharedSystem start() {
            if (TRIED.getAndSet(true)) {
                throw new IllegalStateException("the system did not start for an earlier test");
            }
            try {
                return new SharedSystem();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private SharedSystem() throws IOException {
        LogFile.open(Path.of("target", "shared-system.log"));
        backing = Backing.start(folder);
        int port = Ports.free(1)[0];
        Map<String, String> properties = new HashMap<>(backing.properties());
        properties.put("server.port", Integer.toString(port));
        properties.put("irmill.token", "");
        properties.put("irmill.worker.threads", "2");
        properties.put("irmill.limits.module-bytes", Integer.toString(MAX_MODULE_BYTES));
        properties.put("irmill.limits.unpacked-bytes", Integer.toString(MAX_UPLOAD_BYTES));
        properties.put("irmill.limits.timeout-seconds", Integer.toString(TIMEOUT_SECONDS));
        properties.put("irmill.tool-output", "4MB");
        properties.put("irmill.toolchains.fake", fake.folder().toString());
        llvmFolder().ifPresent(llvm -> properties.put("irmill.toolchains.llvm", llvm.toString()));

        SpringApplication application = Service.of(MonitoredServices.class, "irmill", port);
        application.setRegisterShutdownHook(false);
        application.addInitializers(context -> context.getBeanFactory().registerSingleton("traps", traps));
        api = new Api(URI.create("http://" + Ports.LOOPBACK + ":" + port), "");
        try {
            services = application.run(properties.entrySet().stream()
                    .map(property -> "--" + property.getKey() + "=" + property.getValue())
                    .toArray(String[]::new));
            Api.eventually().until(() -> api.get("/actuator/health").statusCode() == 200);
        } catch (RuntimeException e) {
            stopBacking();
            throw e;
        }
    }

    /** Tests that need LLVM ask for it themselves, and are skipped without it. */
    private static Optional<Path> llvmFolder() throws IOException {
        try {
            return Optional.of(Llvm.tool("opt").toRealPath().getParent());
        } catch (TestAbortedException notInstalled) {
            return Optional.empty();
        }
    }

    public FakeLlvm fake() {
        return fake;
    }

    public Api api() {
        return api;
    }

    public TrapStage traps() {
        return traps;
    }

    public <T> T bean(Class<T> type) {
        return services.getBean(type);
    }

    public JdbcTemplate jdbc() {
        return bean(JdbcTemplate.class);
    }

    /** A module's row. */
    public Map<String, Object> module(long batch, String name) {
        return jdbc().queryForMap("SELECT * FROM module WHERE batch_id = ? AND name = ?", batch, name);
    }

    /** How many modules a stage of irmill's own compiler has run. */
    public double runsOf(String stage) {
        return api.metric("irmill_stage_duration_seconds_count{stage=\"" + stage + "\",toolchain=\"\"}");
    }

    @Override
    public void close() throws IOException {
        services.close();
        stopBacking();
    }

    private void stopBacking() throws IOException {
        for (AutoCloseable part : backing.parts()) {
            try {
                part.close();
            } catch (Exception e) {
                throw new IOException(e);
            }
        }
        FileSystemUtils.deleteRecursively(folder);
    }
}
