package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.opt.PassList;
import dev.irmill.x86.rules.Rule;
import dev.irmill.x86.rules.RuleBook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the code for each operation, at each level of processor, to LLVM's. */
class OperationsTest {
    private static final int FIRST_SEED = Integer.getInteger("irmill.seed", 0);
    private static final int RANDOM_FUNCTIONS = Integer.getInteger("irmill.functions", 60);
    private static final int RANDOM_SHUFFLES = Integer.getInteger("irmill.shuffles", 300);

    /** Each changes which instructions there are to choose from. */
    private static final List<String> LEVELS = Stream.of(
                    "",
                    "+ssse3",
                    "+sse4.2,+popcnt,+cx16",
                    "+avx,+cx16",
                    "+avx2,+fma,+f16c,+bmi,+bmi2,+lzcnt,+movbe",
                    "+avx512f",
                    "+avx512bw",
                    "+avx512bw,+avx512vl,+avx512dq,+avx512cd",
                    "+avx512vl,+avx512dq,+avx512vbmi,+avx512vbmi2,+avx512bitalg,+avx512vpopcntdq")
            .map(features -> "\"target-features\"=\"" + features + "\"")
            .toList();

    @TempDir
    Path folder;

    private static String templates(String topic) throws IOException {
        return Files.readString(Workbench.resource("operations/" + topic + ".txt"));
    }

    @Test
    void eachOperationAndEachRule() throws IOException {
        Set<Rule> applied = ConcurrentHashMap.newKeySet();
        for (String topic : List.of("integers", "floats", "vectors")) {
            OperationTable table = new OperationTable(templates(topic));
            for (String level : List.of(LEVELS.get(0), LEVELS.get(LEVELS.size() - 2))) {
                new SideBySide(folder, table, level)
                        .assertAgrees(level, "verify", X86Backend.watchingRules(applied::add));
            }
        }
        String templates = templates("simd") + RandomShuffles.templates(FIRST_SEED, RANDOM_SHUFFLES);
        SideBySide both = new SideBySide(folder, new OperationTable(templates), "");
        for (String level : LEVELS) {
            both.assertAgrees(level, "verify", X86Backend.watchingRules(applied::add));
        }
        assertThat(RuleBook.forOperations().stream()
                        .filter(rule -> !applied.contains(rule))
                        .map(Rule::text))
                .as("the rules that no template reaches")
                .isEmpty();
    }

    @Test
    void randomFunctions() throws IOException {
        OperationTable table = new OperationTable(RandomFunctions.templates(FIRST_SEED, RANDOM_FUNCTIONS));
        SideBySide both = new SideBySide(folder, table, "");
        both.assertAgrees("", "sroa", new X86Backend());
        both.assertAgrees("", "sroa,simplifycfg", Workbench.withoutAnnotations());
        both.assertAgrees("", PassList.level(2).toString(), new X86Backend());
        both.assertAgrees("\"target-cpu\"=\"x86-64-v3\"", PassList.level(2).toString(), new X86Backend());
    }
}
