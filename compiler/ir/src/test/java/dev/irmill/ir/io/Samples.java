package dev.irmill.ir.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.text.IrPrinter;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The modules among the test resources, and LLVM's view of them. */
final class Samples {
    static final Path RESOURCES = Path.of("src", "test", "resources");

    private Samples() {}

    /** Between them, these use all of the language. */
    static List<Path> modules() {
        return in("modules");
    }

    static List<Path> upgrades() {
        return in("upgrades");
    }

    private static List<Path> in(String folder) {
        try (Stream<Path> files = Files.list(RESOURCES.resolve(folder))) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] bytes(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] bitcode(byte[] text) {
        return Command.runWithInput(text, Llvm.tool("llvm-as")).succeeded().output();
    }

    /** The module as LLVM verifies and prints it, less the comments. */
    static String asLlvmSeesIt(byte[] module) {
        Command printed = Command.runWithInput(
                module, Llvm.tool("opt"), "-S", "-passes=verify", "-preserve-ll-uselistorder=false");
        assertThat(printed.succeeded().errors()).isEmpty();
        return printed.text().replaceAll("(?m)(^;.*| +; preds = .*)$", "");
    }

    static byte[] reprint(byte[] module) {
        return IrPrinter.print(ReaderContract.read(module));
    }
}
