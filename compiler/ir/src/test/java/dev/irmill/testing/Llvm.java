package dev.irmill.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** Finds LLVM 22's programs, which tests use as an oracle. */
public final class Llvm {
    private Llvm() {}

    /** The path of {@code opt}, {@code clang} or another program. Without it the test is skipped, or fails in CI. */
    public static Path tool(String name) {
        String wanted = name + "-22";
        for (String folder : System.getenv("PATH").split(File.pathSeparator, -1)) {
            if (Files.isExecutable(Path.of(folder, wanted))) {
                return Path.of(folder, wanted);
            }
        }
        if (System.getenv("IRMILL_REQUIRE_TOOLS") != null) {
            throw new AssertionError(wanted + " is not installed");
        }
        System.err.println("Skipping a test that compares with LLVM: " + wanted + " is not on the PATH");
        return Assumptions.abort(wanted + " is not on the PATH");
    }
}
