package dev.irmill.it.guard;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/** A connection to the API that sends and reads only when the test says so. */
record Wire(Socket socket) implements AutoCloseable {
    private static final int SMALL_WINDOW = 4 << 10;

    /** Sends a request's line and headers. */
    static Wire open(Api api, String request, String... headers) throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(SMALL_WINDOW);
        socket.connect(
                new InetSocketAddress(api.server().getHost(), api.server().getPort()));
        socket.setSoTimeout((int) Api.PATIENCE.toMillis());
        StringBuilder head = new StringBuilder(request + " HTTP/1.1\r\nHost: localhost\r\n");
        for (String header : headers) {
            head.append(header).append("\r\n");
        }
        socket.getOutputStream().write(Programs.bytes(head + "\r\n"));
        return new Wire(socket);
    }

    /** Begins an upload, and sends no more of it. */
    static Wire stalledUpload(Api api) throws IOException {
        Wire wire = open(api, "POST /api/v1/batches", "Content-Length: 1000000");
        wire.socket().getOutputStream().write(new byte[1_000]);
        return wire;
    }

    String status() throws IOException {
        return new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), StandardCharsets.US_ASCII);
    }

    /** All until the server closes the connection. */
    String rest() throws IOException {
        return new String(socket.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
