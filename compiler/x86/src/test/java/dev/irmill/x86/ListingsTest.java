package dev.irmill.x86;

import dev.irmill.testing.CheckLines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each file under {@code listings/} says in its comments what its assembly text must look like. */
class ListingsTest {
    static List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(Workbench.resource("listings"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void compilesAsItsCommentsSay(Path file) throws IOException {
        String source = Files.readString(file);
        CheckLines.verify(source, Workbench.instructionsOf(Workbench.compile(source, 2)));
    }
}
