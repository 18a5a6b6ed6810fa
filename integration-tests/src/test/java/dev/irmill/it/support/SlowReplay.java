package dev.irmill.it.support;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import tools.jackson.databind.json.JsonMapper;

/** A module that {@link FakeLlvm} compiled, and whose replay waits until it is let go. */
public record SlowReplay(Api api, long module, Path signals) {
    public static final String CANCELLED = "irmill_jobs_total{kind=\"replay\",outcome=\"cancelled\"}";

    public static SlowReplay prepare(Api api, Path signals) throws IOException {
        Path go = Files.createFile(signals.resolve("go"));
        long batch = api.compile("toolchain=fake&emit=ll", Map.of("a.ll", Programs.bytes("await " + signals + "\n")))
                .id();
        Files.delete(go);
        Files.delete(signals.resolve("started"));
        return new SlowReplay(api, moduleOf(api, batch), signals);
    }

    /** The id of a batch's first module. */
    public static long moduleOf(Api api, long batch) {
        return JsonMapper.shared()
                .readTree(api.get("/api/v1/batches/" + batch + "/modules").body())
                .requiredAt("/items/0/id")
                .asLong();
    }

    /** Asks for the replay on a connection of its own. */
    public Socket request() throws IOException {
        Socket client = new Socket(api.server().getHost(), api.server().getPort());
        send(client, "/api/v1/modules/" + module + "/replay?function=f", "keep-alive");
        return client;
    }

    public void send(Socket client, String path, String connection) throws IOException {
        String request = "GET %s HTTP/1.1\r\nHost: %s\r\nConnection: %s\r\n"
                .formatted(path, api.server().getAuthority(), connection);
        String token = api.token().isEmpty() ? "" : "Authorization: Bearer " + api.token() + "\r\n";
        client.getOutputStream().write(Programs.bytes(request + token + "\r\n"));
    }

    /** The next {@code opt} that starts to replay it. */
    public ProcessHandle awaitProgram() throws IOException {
        Path started = signals.resolve("started");
        Long pid = Api.eventually()
                .until(() -> Long.valueOf(Files.readString(started).strip()), Objects::nonNull);
        Files.delete(started);
        return ProcessHandle.of(pid).orElseThrow();
    }

    public void letGo() throws IOException {
        Files.createFile(signals.resolve("go"));
    }
}
