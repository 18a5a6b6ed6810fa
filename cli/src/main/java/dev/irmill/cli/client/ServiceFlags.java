package dev.irmill.cli.client;

import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.pipeline.ShellWords;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which service a command talks to. */
public final class ServiceFlags {
    @Option(
            names = "--server",
            paramLabel = "URL",
            order = 900,
            description = "A running service. Default: IRMILL_SERVER, or else the embedded pipeline.")
    @Nullable
    String server;

    @Mixin
    DataFlag data = new DataFlag();

    public boolean isGiven() {
        return server != null || data.given != null;
    }

    /** Connects to the named service, or to one that runs on the data folder, or else starts one in this process. */
    public Client connect(Console console) throws IOException {
        return connect(console, false);
    }

    /** The same for a command that is sure to need workers, which then start side by side with the store. */
    public Client connectForWork(Console console) throws IOException {
        return connect(console, true);
    }

    private Client connect(Console console, boolean expectsWork) throws IOException {
        if (server != null && data.given != null) {
            throw new Refusal("give either --server or --data");
        }
        String token = console.variable("IRMILL_TOKEN");
        String named = server == null && data.given == null ? console.variable("IRMILL_SERVER") : server;
        URI url = named == null ? null : parse(named);
        Path folder = data.folder(console);
        Client client = url == null
                ? FolderService.connect(folder, token, expectsWork, console)
                : new Client(url, token, () -> {});
        try {
            if (url != null
                    || folder.toAbsolutePath()
                            .normalize()
                            .equals(new DataFlag().folder(console).normalize())) {
                RecordedBuilds.submit(client, url, console);
            }
        } catch (IOException | RuntimeException e) {
            client.close();
            throw e;
        }
        return client;
    }

    /** The flags that lead another command to the same service, for showing in a hint. */
    public String asTyped() {
        if (server != null) {
            return " --server " + ShellWords.quote(server);
        }
        return data.given == null ? "" : " --data " + ShellWords.quote(data.given.toString());
    }

    static URI parse(String url) {
        String advice = "'" + url + "' is not a service's address, such as http://127.0.0.1:8080";
        try {
            URI parsed = new URI(url.contains("://") ? url : "http://" + url);
            boolean isWeb = "http".equals(parsed.getScheme()) || "https".equals(parsed.getScheme());
            if (!isWeb || parsed.getHost() == null || parsed.getPort() > 0xFFFF) {
                throw new Refusal(advice);
            }
            return parsed;
        } catch (URISyntaxException e) {
            throw new Refusal(advice, e);
        }
    }
}
