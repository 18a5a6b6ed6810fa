package dev.irmill.ir.io;

import dev.irmill.ir.bitcode.BitcodeReader;

/** A Jazzer target for the bitcode reader. docs/input.md has the command. */
public final class BitcodeFuzzer {
    private BitcodeFuzzer() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        if (BitcodeReader.isBitcode(bytes)) {
            ReaderContract.acceptsOrDiagnoses(bytes);
        }
    }
}
