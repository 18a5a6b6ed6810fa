package dev.irmill.cli.reduce;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/** The output of a reduction. It always holds a whole candidate, so that Ctrl-C leaves the best so far. */
final class ReducedFile {
    private final Path path;
    private byte[] written = new byte[0];

    ReducedFile(Path path) {
        this.path = path;
    }

    /** A device or a pipe gets only the last text, and a link leads to the file that is replaced. */
    void update(byte[] text, boolean isLast) throws IOException {
        boolean exists = Files.exists(path);
        if (exists && !Files.isRegularFile(path)) {
            if (isLast) {
                Files.write(path, text);
            }
        } else if (!Arrays.equals(text, written)) {
            Path target = exists ? path.toRealPath() : path;
            Path draft = target.resolveSibling(
                    "." + target.getFileName() + "." + ProcessHandle.current().pid());
            Files.move(Files.write(draft, text, StandardOpenOption.CREATE_NEW), target, StandardCopyOption.ATOMIC_MOVE);
            written = text;
        }
    }
}
