package dev.irmill.cli.clang;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where clang runs: a folder, an environment and a place for diagnostics. Words and paths hold one byte in each {@code
 * char}, as the IR's names do, so that they pass through in any encoding.
 */
public interface Shell {
    /** A folder for temporary files, which nobody else uses. */
    String scratch();

    /**
     * Runs a program to its end, and gives its exit code, or the negated number of the signal that ended it.
     *
     * @param log the file that takes its output and its errors; null to show them
     */
    int run(List<String> command, Map<String, String> settings, @Nullable String log) throws IOException;

    /** Null if there is no such file. */
    byte @Nullable [] read(String path) throws IOException;

    /** Empty if there is no such file. */
    default String text(String path) throws IOException {
        byte[] bytes = read(path);
        return bytes == null ? "" : new String(bytes, StandardCharsets.ISO_8859_1);
    }
}
