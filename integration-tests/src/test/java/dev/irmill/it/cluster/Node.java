package dev.irmill.it.cluster;

import dev.irmill.cli.embedded.Ports;
import dev.irmill.it.support.Api;
import dev.irmill.testing.Command;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A process of the cluster, which can be killed and started again on the same port. */
public final class Node {
    private final String name;
    private final ProcessBuilder command;
    private final Api api;
    private final Path log;
    private Process process;

    Node(String name, ProcessBuilder command, int port, Path log) {
        this.name = name;
        this.log = log;
        this.command = command.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        this.api = new Api(URI.create("http://" + Ports.LOOPBACK + ":" + port), Cluster.TOKEN);
    }

    public Api api() {
        return api;
    }

    /** All that it has printed. */
    public String log() throws IOException {
        return Files.readString(log);
    }

    public synchronized void start() throws IOException {
        process = command.start();
    }

    public synchronized boolean isAlive() {
        return process != null && process.isAlive();
    }

    /** As Compose's restart policy would. */
    public synchronized void restartIfDead() throws IOException {
        if (!isAlive()) {
            start();
        }
    }

    public void awaitHealth() {
        Api.eventually()
                .alias(name + " is healthy")
                .failFast(name + " has exited", () -> !isAlive())
                .pollInterval(Duration.ofMillis(500))
                .until(this::isHealthy);
    }

    boolean isHealthy() {
        try {
            return api.get("/actuator/health").statusCode() == 200;
        } catch (UncheckedIOException notListening) {
            return false;
        }
    }

    /** {@code kill -9}. */
    public synchronized void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    /** Sends SIGTERM, and waits for the process to exit. */
    public synchronized void terminate() {
        process.destroy();
        process.onExit().join();
    }

    /** Stops the process for so long, and lets it go on. */
    public void freeze(Duration time) throws InterruptedException {
        signal("STOP");
        Thread.sleep(time.toMillis());
        signal("CONT");
    }

    private void signal(String signal) {
        Command.run("sh", "-c", "kill -s " + signal + " " + process.pid()).succeeded();
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    public Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    @Override
    public String toString() {
        return name;
    }
}
