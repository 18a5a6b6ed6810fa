package dev.irmill.x86.assembler;

import java.nio.charset.StandardCharsets;

/** A Jazzer target for the assembler and for constraints. docs/assembly.md has the command. */
public final class AssemblyFuzzer {
    private AssemblyFuzzer() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        AssemblerContract.acceptsOrDiagnoses(new String(bytes, StandardCharsets.ISO_8859_1));
    }
}
