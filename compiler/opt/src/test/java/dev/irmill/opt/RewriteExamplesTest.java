package dev.irmill.opt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.check.PassChecker;
import dev.irmill.opt.check.Verdict;
import dev.irmill.opt.pass.Rewrite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Holds every hand-written rewrite to an example on which it fires, and to a near miss on which it does not. Both are
 * also run in the interpreter, before and after.
 *
 * <p>In a file under {@code rewrites}, {@code ; REWRITE:} starts an example. Of each {@code [[this|that]]} in it, the
 * example has the first part and its near miss the second. One that defines no function is the body of a function with
 * the file's {@code ; ARGUMENTS:}. It takes the file's first lines along, and their {@code ; PASSES:} unless it has its own.
 */
class RewriteExamplesTest {
    private static final Path FOLDER = Path.of("src/test/resources/rewrites");
    private static final Pattern ALTERNATIVES = Pattern.compile("(?s)\\[\\[(.*?)\\|(.*?)]](?!])");
    private static final Pattern RETURN = Pattern.compile("(?m)^\\s*ret (<.*?>|\\{.*?}|\\w+)");
    private static final PassChecker CHECKER = new PassChecker(20, 5_000, 1);

    private record Example(String name, String shared, String text) {
        PassList passes() {
            return PassList.parse(directive(text + shared, "PASSES"));
        }

        String module(boolean fires) {
            String own = ALTERNATIVES.matcher(text).replaceAll(fires ? "$1" : "$2");
            if (own.contains("define ")) {
                return shared + own;
            }
            Matcher result = RETURN.matcher(own);
            String type = result.find() ? result.group(1) : "void";
            return shared + "define " + type + " @f(" + directive(shared, "ARGUMENTS") + ") {\n" + own + "}\n";
        }
    }

    private static String directive(String text, String key) {
        int start = text.indexOf("; " + key + ": ") + key.length() + 4;
        return text.substring(start, text.indexOf('\n', start));
    }

    private static List<Example> examples() throws IOException {
        List<Example> examples = new ArrayList<>();
        try (Stream<Path> files = Files.list(FOLDER)) {
            for (Path file : files.sorted().toList()) {
                String[] parts = Files.readString(file).split("; REWRITE: ", -1);
                for (int i = 1; i < parts.length; i++) {
                    String[] nameAndText = parts[i].split("\n", 2);
                    examples.add(new Example(nameAndText[0], parts[0], nameAndText[1]));
                }
            }
        }
        return examples;
    }

    @Test
    void everyRewriteHasAnExample() throws IOException {
        List<String> registered =
                Stream.of(Rewrite.values()).map(Rewrite::logName).toList();

        assertThat(examples().stream().map(Example::name).distinct()).containsExactlyInAnyOrderElementsOf(registered);
    }

    @TestFactory
    Stream<DynamicTest> eachFiresOnItsExampleAndNotOnItsNearMiss() throws IOException {
        return examples().stream()
                .map(example -> DynamicTest.dynamicTest(example.name(), () -> {
                    assertThat(rulesFired(example, true)).contains(example.name());
                    assertThat(rulesFired(example, false)).doesNotContain(example.name());
                }));
    }

    private static List<String> rulesFired(Example example, boolean fires) {
        IrModule module = IrReader.parse(example.module(fires));
        PassLog log = new PassLog();
        Optimizer.run(module, example.passes(), log, Job.UNLIMITED, new Tracing(true, Tracing.NO_LIMIT, null));
        List<Verdict> verdicts = CHECKER.compare(
                IrReader.parse(example.module(fires)), module, example.passes().changesWholeModule());
        assertThat(verdicts).noneMatch(verdict -> verdict.status() == Verdict.Status.DISAGREES);
        return log.entries().stream()
                .flatMap(entry -> entry.rules().keySet().stream())
                .toList();
    }
}
