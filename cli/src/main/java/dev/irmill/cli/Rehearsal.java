package dev.irmill.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.irmill.cli.console.Console;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs the short commands once on the examples and throws the results away. The launcher has the JVM record the
 * classes that this loads in a class-data archive, from which later runs start.
 */
final class Rehearsal {
    /** The least answer that takes the client through an upload, a wait and a download. */
    private static final byte[] ANSWER = """
            {"items": [], "id": 1, "label": "", "state": "done", "options": {}, "createdAt": "2026-01-01T00:00:00Z",
             "counts": {"total": 0, "pending": 0, "succeeded": 0, "failed": 0, "cancelled": 0, "cached": 0},
             "skipped": 0, "warnings": []}""".getBytes(StandardCharsets.UTF_8);

    private static final byte[] EMPTY_TAR = new byte[1024];

    private Rehearsal() {}

    public static void main(String[] arguments) throws IOException {
        String examples = arguments[0];
        String module = Path.of(examples, "primes.ll").toString();
        Path scratch = Files.createTempDirectory("irmill-rehearsal");
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8);
        Console console = new Console(InputStream.nullInputStream(), nowhere, nowhere, Map.of(), false);

        Irmill.run(console, "opt", "-O2", module);
        Irmill.run(console, "llc", "-o", "-", module);
        Irmill.run(console, "compile", examples, "--local", "--emit", "obj,asm,ll,log", "--out", scratch.toString());

        HttpServer peer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        peer.createContext("/", Rehearsal::answer);
        peer.start();
        String url = "http://127.0.0.1:" + peer.getAddress().getPort();
        Irmill.run(console, "compile", examples, "--server", url, "--out", scratch.toString());
        peer.stop(0);

        try (Stream<Path> files = Files.walk(scratch)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
        System.exit(0);
    }

    private static void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
            exchange.sendResponseHeaders(200, 0);
            boolean isDownload = exchange.getRequestURI().getPath().endsWith("/artifacts");
            exchange.getResponseBody().write(isDownload ? EMPTY_TAR : ANSWER);
        }
    }
}
