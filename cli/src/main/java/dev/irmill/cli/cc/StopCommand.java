package dev.irmill.cli.cc;

import com.sun.security.auth.module.UnixSystem;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Subcommand;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "stop", description = "End the resident process of irmill cc, once it has finished the files in hand.")
public final class StopCommand extends Subcommand {
    private static final long POLL_MILLIS = 10;

    public StopCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        long user = new UnixSystem().getUid();
        Path folder = runtimeFolder().resolve("irmill-" + user);
        if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                || !Files.getAttribute(folder, "unix:uid").equals((int) user)) {
            return Console.OK;
        }
        try (DirectoryStream<Path> sockets = Files.newDirectoryStream(folder, "*.sock")) {
            for (Path socket : sockets) {
                stop(socket);
            }
        }
        return Console.OK;
    }

    /** As the client finds it. */
    private Path runtimeFolder() {
        String named = console.variable("XDG_RUNTIME_DIR");
        return Path.of(named != null && named.startsWith("/") && Files.isWritable(Path.of(named)) ? named : "/tmp");
    }

    private static void stop(Path socket) throws InterruptedException {
        long process;
        try (SocketChannel resident = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            Channel channel = new Channel(resident);
            channel.send(List.of(Resident.STOP));
            process = Long.parseLong(channel.receive().get(0));
        } catch (IOException noneListens) {
            return;
        }
        // A process that has ended has no command, even if nobody has collected it yet.
        while (ProcessHandle.of(process)
                .flatMap(handle -> handle.info().command())
                .isPresent()) {
            Thread.sleep(POLL_MILLIS);
        }
    }
}
