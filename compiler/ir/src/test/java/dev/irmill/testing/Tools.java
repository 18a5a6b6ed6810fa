package dev.irmill.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** Finds the programs that tests run beside irmill. */
public final class Tools {
    private Tools() {}

    /** The path of a program. Without it the test is skipped, or fails in CI. */
    public static Path find(String wanted) {
        for (String folder : System.getenv("PATH").split(File.pathSeparator, -1)) {
            if (Files.isExecutable(Path.of(folder, wanted))) {
                return Path.of(folder, wanted);
            }
        }
        if (System.getenv("IRMILL_REQUIRE_TOOLS") != null) {
            throw new AssertionError(wanted + " is not installed");
        }
        System.err.println("Skipping a test: " + wanted + " is not on the PATH");
        return Assumptions.abort(wanted + " is not on the PATH");
    }
}
