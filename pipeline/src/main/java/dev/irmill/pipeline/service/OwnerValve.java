package dev.irmill.pipeline.service;

import jakarta.servlet.ServletException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.OptionalLong;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.springframework.http.HttpStatus;
import org.springframework.util.ConcurrentLruCache;

/**
 * Keeps the machine's other users out of a service that has no token, by asking the kernel who has connected. It is a
 * valve, since a filter sees the address that a forwarding header claims.
 */
final class OwnerValve extends ValveBase {
    /** The kernel walks all of its buckets for an answer, which takes longer than most requests. */
    private static final int REMEMBERED_CONNECTIONS = 1_000;

    /** A later connection can have the same addresses, but not the same id. */
    private record Connection(String id, InetSocketAddress client, InetSocketAddress server) {}

    private final ConcurrentLruCache<Connection, Boolean> verdicts =
            new ConcurrentLruCache<>(REMEMBERED_CONNECTIONS, OwnerValve::isOwners);

    OwnerValve() {
        super(/* asyncSupported= */ true);
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        if (LoadValve.asksForHealth(request) || verdicts.get(connectionOf(request))) {
            getNext().invoke(request, response);
        } else {
            String detail = "this server answers only the user who runs it; to share it, start it with IRMILL_TOKEN";
            Refusal.sendAndHangUp(response, HttpStatus.FORBIDDEN, detail);
        }
    }

    private static Connection connectionOf(Request request) {
        return new Connection(
                request.getServletConnection().getConnectionId(),
                new InetSocketAddress(request.getPeerAddr(), request.getRemotePort()),
                new InetSocketAddress(request.getLocalAddr(), request.getLocalPort()));
    }

    private static boolean isOwners(Connection connection) {
        try {
            return SocketOwners.of(connection.client(), connection.server())
                    .equals(OptionalLong.of(SocketOwners.self()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
