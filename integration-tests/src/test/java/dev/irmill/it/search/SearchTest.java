package dev.irmill.it.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.interp.Outcome;
import dev.irmill.ir.io.IrReader;
import dev.irmill.it.search.write.Dice;
import dev.irmill.it.search.write.ProgramWriter;
import dev.irmill.opt.Level;
import dev.irmill.opt.RewriteRegistry;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A short run of the search, and proof that it can fail. {@code bench/search} is the long run. */
class SearchTest {
    private static final Path ROOT = Path.of("..");
    private static final int SEEDS = 60;

    @TempDir
    Path folder;

    @BeforeAll
    static void needsTheEmulatorsDisassembler() {
        Llvm.tool("llvm-objdump");
    }

    @Test
    void findsNothing() throws Exception {
        try (Search search = new Search(ROOT, folder)) {
            search.run(1, SEEDS);

            assertThat(search.reduceFindings()).isEmpty();
            int all = search.outcomes.values().stream().mapToInt(count -> count).sum();
            assertThat(search.outcomes.get(Outcome.Kind.RETURNED)).isGreaterThan(all * 9 / 10);
            assertThat(search.anywhere.missing(RewriteRegistry.names()))
                    .hasSizeLessThan(RewriteRegistry.names().size() * 2 / 3);
        }
    }

    @ParameterizedTest
    @CsvSource({"x86-64,true,WRONG_IR", "x86-64,false,WRONG_CODE", "gfx1100,false,WRONG_CODE"})
    void seesAWrongValue(String processor, boolean interpreted, Fault.Kind kind) throws IOException {
        Build build = Build.at(Level.O2, processor, interpreted);
        ProgramWriter writer = new ProgramWriter(new Dice(1), build.isForGpu());
        writer.addFunctions();
        Expected expected = Expected.of(IrReader.parse(writer.text()));
        String wrong = writer.text().replace("%word = bitcast i64 %value to i64", "%word = xor i64 %value, 4096");
        Trial trial = new Trial(new Host(folder), folder);

        assertThat(trial.run(writer.text(), expected, List.of(build))).isNull();
        assertThat(trial.run(wrong, expected, List.of(build)).kind()).isEqualTo(kind);
    }

    @Test
    void reducesWhatFails() throws Exception {
        ProgramWriter writer = new ProgramWriter(new Dice(1), false);
        writer.addFunctions();
        String program =
                writer.text() + "define ppc_fp128 @odd(ppc_fp128 %x) { %y = fadd ppc_fp128 %x, %x ret ppc_fp128 %y }";
        List<Build> builds = List.of(Build.at(Level.O0, "x86-64", false));
        Fault fault = new Trial(new Host(folder), folder).run(program, Expected.of(IrReader.parse(program)), builds);

        try (Search search = new Search(ROOT, folder)) {
            search.findings.add(new Seed.Finding(1, program, true, fault));
            assertThat(search.reduceFindings()).contains("NOT_COMPILED");
        }
        assertThat(Files.readAllLines(folder.resolve("seed1-0.ll")))
                .hasSizeLessThan(15)
                .anyMatch(line -> line.contains("ppc_fp128"));
    }
}
