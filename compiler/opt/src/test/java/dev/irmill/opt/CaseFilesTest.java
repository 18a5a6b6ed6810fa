package dev.irmill.opt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.log.Remark;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.testing.CheckLines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs each file under {@code cases}. {@code ; PASSES:} gives its pass list, {@code ; FIRES:} and {@code ; REMARK:}
 * name a rule or remark that must be in the log, and the lines of {@link CheckLines} describe the output.
 */
class CaseFilesTest {
    private static final Path CASES = Path.of("src/test/resources/cases");
    private static final Set<String> REGISTERED = RewriteRegistry.names();

    @TestFactory
    List<DynamicTest> cases() throws IOException {
        try (Stream<Path> files = Files.walk(CASES)) {
            return files.filter(Files::isRegularFile)
                    .sorted()
                    .map(file -> DynamicTest.dynamicTest(CASES.relativize(file).toString(), () -> check(file)))
                    .toList();
        }
    }

    private static void check(Path file) throws IOException {
        String source = Files.readString(file);
        PassList passes = PassList.parse(directives(source, "PASSES").get(0));
        IrModule module = IrReader.parse(source);
        PassLog log = new PassLog();
        Optimizer.run(module, passes, log, Job.UNLIMITED, new Tracing(true, Tracing.NO_LIMIT, null));

        CheckLines.verify(source, IrPrinter.toText(module));
        List<PassEntry> entries = log.entries();
        entries.forEach(
                entry -> assertThat(REGISTERED).containsAll(entry.rules().keySet()));
        for (String rule : directives(source, "FIRES")) {
            assertThat(entries.stream().flatMap(entry -> entry.rules().keySet().stream()))
                    .contains(rule);
        }
        for (String name : directives(source, "REMARK")) {
            assertThat(entries.stream()
                            .flatMap(entry -> entry.remarks().stream())
                            .map(Remark::name))
                    .contains(name);
        }
    }

    private static List<String> directives(String source, String key) {
        String prefix = "; " + key + ":";
        return source.lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()).strip())
                .toList();
    }
}
