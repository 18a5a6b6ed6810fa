package dev.irmill.it.guard;

import dev.irmill.cli.Irmill;
import dev.irmill.cli.embedded.Ports;
import dev.irmill.it.cluster.Cluster;
import dev.irmill.it.support.Api;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code irmill serve} as a process of its own, with default settings. */
public record Serve(Process process, Api api, Path output) implements AutoCloseable {
    /**
     * Returns when it is healthy.
     *
     * @param prefix a program to run Java under
     */
    public static Serve start(List<String> prefix, List<String> jvmFlags, Path data, Path output) throws IOException {
        int port = Ports.free(1)[0];
        List<String> command = Cluster.java(prefix, jvmFlags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Irmill.class.getName()));
        command.addAll(List.of("serve", "--port", Integer.toString(port), "--data", data.toString()));
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        Serve serve = new Serve(process, new Api(URI.create("http://" + Ports.LOOPBACK + ":" + port), ""), output);
        Api.eventually()
                .failFast("it has exited; see " + output, () -> !process.isAlive())
                .until(() -> serve.printed().contains("is ready"));
        return serve;
    }

    public String printed() throws IOException {
        return Files.readString(output);
    }

    public void awaitHealth(int status) {
        Api.eventually()
                .failFast("it has exited; see " + output, () -> !process.isAlive())
                .until(() -> api.get("/actuator/health").statusCode() == status);
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
