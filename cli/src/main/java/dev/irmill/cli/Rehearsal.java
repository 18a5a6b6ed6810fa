package dev.irmill.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.embedded.Embedded;
import dev.irmill.cli.embedded.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;

/**
 * Runs one kind of command on modules that come with irmill, and throws the results away. The launcher has the JVM
 * record what it loads and runs meanwhile, and later processes of that kind start from the record.
 *
 * <p>Its arguments are the kind, the installation, and an empty folder.
 */
final class Rehearsal {
    /** The least answer that takes the client through an upload, a wait and a download. */
    private static final byte[] ANSWER = """
            {"items": [], "id": 1, "label": "", "state": "done", "options": {}, "createdAt": "2026-01-01T00:00:00Z",
             "counts": {"total": 0, "pending": 0, "succeeded": 0, "failed": 0, "cancelled": 0, "cached": 0},
             "skipped": 0, "warnings": []}""".getBytes(StandardCharsets.UTF_8);

    private static final byte[] EMPTY_TAR = new byte[1024];

    private final Console console;
    private final Path examples;
    private final String modules;
    private final Path scratch;
    private final String out;

    private Rehearsal(Path home, Path scratch) {
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8);
        this.console = new Console(InputStream.nullInputStream(), nowhere, System.err, Map.of(), false);
        this.examples = home.resolve("examples");
        this.modules = home.resolve("libexec/rehearsal.tar.gz").toString();
        this.scratch = scratch;
        this.out = scratch.resolve("out").toString();
    }

    public static void main(String[] arguments) throws IOException {
        Rehearsal rehearsal = new Rehearsal(Path.of(arguments[1]), Path.of(arguments[2]));
        Console.system();
        switch (arguments[0]) {
            case "tools" -> rehearsal.tools();
            case "core" -> rehearsal.core();
            default -> rehearsal.services();
        }
        System.exit(0);
    }

    private void tools() {
        for (String example : new String[] {"primes.ll", "collatz.ll", "stack-machine.ll"}) {
            String module = examples.resolve(example).toString();
            run("opt", "-O2", module);
            run("opt", "-passes=sroa,instcombine", "-o", out, module);
            run("llc", "-o", "-", module);
            run("llc", "-filetype=obj", "-o", out, module);
        }
    }

    private void core() throws IOException {
        run("compile", examples.toString(), "--local", "--emit", "obj,asm,ll,log", "--out", out);
        run("compile", modules, "--local", "--out", out);

        HttpServer peer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        peer.createContext("/", Rehearsal::answer);
        peer.start();
        String url = "http://127.0.0.1:" + peer.getAddress().getPort();
        run("compile", examples.toString(), "--server", url, "--out", out);
        run("batches", "--server", url);
        peer.stop(0);
    }

    private static void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
            exchange.sendResponseHeaders(200, 0);
            boolean isDownload = exchange.getRequestURI().getPath().endsWith("/artifacts");
            exchange.getResponseBody().write(isDownload ? EMPTY_TAR : ANSWER);
        }
    }

    private void services() throws IOException {
        String data = scratch.resolve("data").toString();
        try (Embedded system = Embedded.start(Path.of(data), Ports.LOOPBACK, 0)) {
            run("compile", modules, "--server", system.url().toString(), "--out", out);
        }
        run("compile", examples.toString(), modules, "-O3", "--data", data, "--out", out);
        run("batches", "--data", data);
        run("compare", "1", "2", "--data", data);
    }

    private void run(String... words) {
        Irmill.run(console, words);
    }
}
