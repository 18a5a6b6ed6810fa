package dev.irmill.x86;

import dev.irmill.testing.CheckLines;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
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
        String listing = new String(Workbench.compile(source, 2).assembly(), StandardCharsets.UTF_8);
        String instructions = listing.lines()
                .filter(line -> !line.strip().startsWith(".cfi") && !line.startsWith(".Lfunc"))
                .map(line -> line.replace('\t', ' '))
                .collect(Collectors.joining("\n"));
        CheckLines.verify(source, instructions);
    }
}
