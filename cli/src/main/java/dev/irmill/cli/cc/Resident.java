package dev.irmill.cli.cc;

import dev.irmill.cli.clang.ClangFinder;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The process that serves {@code irmill cc}, so that each file meets a warm JVM.
 *
 * <p>It retires when it is idle, when {@code irmill stop} asks, or when a client of another build arrives: it gives up
 * its socket at once, so that a successor can start, and finishes what it has begun.
 */
final class Resident {
    /** The greeting of {@code irmill stop}. No build has this name. */
    static final String STOP = "stop";

    private static final int BACKLOG = 1_024;

    private final Path socket;
    private final String build;
    private final Duration patience;
    private final SharedCompiler compiler = new SharedCompiler();
    private final ClangFinder finder = new ClangFinder();
    private int clients;
    private long lastBusy = System.nanoTime();
    private boolean retired;

    Resident(Path socket, String build, Duration patience) {
        this.socket = socket;
        this.build = build;
        this.patience = patience;
    }

    /** Returns when it has retired and has no client left. */
    void serve() throws IOException, InterruptedException {
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            // The folder keeps others out, also before the socket has its own mode.
            server.bind(UnixDomainSocketAddress.of(socket), BACKLOG);
            Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-------"));
            start(() -> accept(server));
            awaitRetirement();
        }
        awaitClients();
    }

    private static void start(Runnable work) {
        Thread thread = new Thread(work, "client");
        thread.setDaemon(true);
        thread.start();
    }

    private void accept(ServerSocketChannel server) {
        try {
            while (true) {
                SocketChannel client = server.accept();
                start(() -> attend(client));
            }
        } catch (IOException closed) {
            retire();
        }
    }

    private void attend(SocketChannel client) {
        try (client) {
            Channel channel = new Channel(client);
            List<String> greeting = channel.receive();
            if (greeting.equals(List.of(STOP))) {
                channel.send(List.of(Long.toString(ProcessHandle.current().pid())));
            }
            if (admit(greeting.get(0))) {
                try {
                    new Invocation(new ClientShell(channel, greeting), compiler).run(finder);
                } finally {
                    dismiss();
                }
            }
        } catch (IOException | InterruptedException gone) {
            // The client was interrupted, and has cleaned up after itself.
        }
    }

    private synchronized boolean admit(String clientsBuild) {
        if (!clientsBuild.equals(build)) {
            retire();
        }
        clients += retired ? 0 : 1;
        return !retired;
    }

    private synchronized void dismiss() {
        clients--;
        lastBusy = System.nanoTime();
        notifyAll();
    }

    /** The socket's name is given up only once, since it may be a successor's afterwards. */
    private synchronized void retire() {
        if (!retired) {
            retired = true;
            socket.toFile().delete();
            notifyAll();
        }
    }

    private synchronized void awaitRetirement() throws InterruptedException {
        while (!retired) {
            long left = patience.toNanos() - (clients > 0 ? 0 : System.nanoTime() - lastBusy);
            if (left <= 0) {
                retire();
            } else {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        }
    }

    private synchronized void awaitClients() throws InterruptedException {
        while (clients > 0) {
            wait();
        }
    }
}
