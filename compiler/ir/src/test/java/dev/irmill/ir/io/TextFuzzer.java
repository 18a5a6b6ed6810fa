package dev.irmill.ir.io;

import dev.irmill.ir.bitcode.BitcodeReader;

/** A Jazzer target for the text reader. docs/input.md has the command. */
public final class TextFuzzer {
    private TextFuzzer() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        if (!BitcodeReader.isBitcode(bytes)) {
            ReaderContract.acceptsOrDiagnoses(bytes);
        }
    }
}
