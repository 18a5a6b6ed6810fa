package dev.irmill.testing;

import java.nio.file.Path;

/** Finds LLVM 22's programs, which tests use as an oracle. */
public final class Llvm {
    private Llvm() {}

    /** The path of {@code opt}, {@code clang} or another program. Without it the test is skipped, or fails in CI. */
    public static Path tool(String name) {
        return Tools.find(name + "-22");
    }
}
