package dev.irmill.cli.clang;

import dev.irmill.ir.Names;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs clang as a child of this process, and keeps what it says. */
final class LocalShell implements Shell {
    private final Path folder;
    private final Path scratch;
    private final Map<String, String> environment;

    LocalShell(Path folder, Path scratch, Map<String, String> environment) {
        this.folder = folder;
        this.scratch = scratch;
        this.environment = environment;
    }

    @Override
    public String scratch() {
        return Names.fromText(scratch.toString());
    }

    /** What would have been shown. */
    String said() throws IOException {
        return Names.display(text(scratch() + "/said"));
    }

    @Override
    public int run(List<String> command, Map<String, String> settings, @Nullable String log) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command.stream().map(Names::display).toList());
        builder.environment().putAll(environment);
        settings.forEach((name, value) -> builder.environment().put(name, Names.display(value)));
        builder.directory(folder.toFile()).redirectErrorStream(true);
        builder.redirectOutput(
                log == null
                        ? ProcessBuilder.Redirect.appendTo(
                                scratch.resolve("said").toFile())
                        : ProcessBuilder.Redirect.to(new File(Names.display(log))));
        Process process = builder.start();
        try {
            process.getOutputStream().close();
            return process.waitFor();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while clang ran");
        } finally {
            process.destroy();
        }
    }

    @Override
    public byte @Nullable [] read(String path) throws IOException {
        Path file = folder.resolve(Names.display(path));
        return Files.exists(file) ? Files.readAllBytes(file) : null;
    }
}
