package dev.irmill.cli.embedded;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/** Finds ports to listen on. */
public final class Ports {
    /** The address that the broker and the database listen on. */
    public static final String LOOPBACK = "127.0.0.1";

    private Ports() {}

    /** That many distinct loopback ports that are free now. */
    public static int[] free(int count) throws IOException {
        List<ServerSocket> held = new ArrayList<>();
        try {
            while (held.size() < count) {
                held.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
            }
            return held.stream().mapToInt(ServerSocket::getLocalPort).toArray();
        } finally {
            for (ServerSocket socket : held) {
                socket.close();
            }
        }
    }

    /** Fails at once, rather than after the broker and the database have started, if the port cannot be had. */
    static void requireFree(InetAddress address, int port) throws IOException {
        try {
            new ServerSocket(port, 1, address).close();
        } catch (IOException e) {
            throw new IOException(
                    "cannot listen on " + address.getHostAddress() + ":" + port + ": " + e.getMessage(), e);
        }
    }
}
