package dev.irmill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckPassCommandTest {
    @TempDir
    Path folder;

    @Test
    void countsTheFunctionsThatItCouldRun() throws IOException {
        Files.writeString(folder.resolve("two.ll"), """
                define i32 @twice(i32 %x) {
                  %product = mul i32 %x, 2
                  ret i32 %product
                }

                define void @never() {
                  unreachable
                }
                """);

        Run run = Run.of("check-pass", folder, "--passes", "instcombine", "--verbose")
                .exited(0);

        assertThat(run.out()).contains("Ran 1 of 2 functions", "two.ll: @never was not run", "0 disagreements.");
    }

    @Test
    void provesWhatItCanAndNamesTheRest() throws IOException {
        Files.writeString(folder.resolve("two.ll"), """
                define i32 @twice(i32 %x) {
                  %product = mul i32 %x, 2
                  ret i32 %product
                }

                define <vscale x 4 x i32> @scalable(<vscale x 4 x i32> %x) {
                  %same = add <vscale x 4 x i32> %x, zeroinitializer
                  ret <vscale x 4 x i32> %same
                }
                """);

        Run run = Run.of("check-pass", folder, "--prove", "--verbose").exited(0);

        assertThat(run.out())
                .contains(
                        "2 of 2 functions changed: 1 proved, 0 refuted, 1 undecided.",
                        "two.ll: @scalable is undecided: no encoding for a scalable vector");
    }

    @Test
    void aWrongRuleFailsItsProof() {
        Run run = Run.of("prove-rules", "mul-zero", "wrong: (sdiv x 2) => (ashr x 1)")
                .exited(1);

        assertThat(run.out()).contains("wrong: refuted by (sdiv i", "2 rules: 1 proved at every type", "1 refuted.");
        assertThat(Run.of("prove-rules", "no-such-rule").exited(2).err()).contains("no declared rule no-such-rule");
        assertThat(Run.of("prove-rules", "typo: (add x 0) => y").exited(2).err())
                .contains("unknown name y");
    }

    @Test
    void aModuleThatCannotBeReadFailsTheCheck() throws IOException {
        Files.writeString(folder.resolve("bad.ll"), "define");

        Run run = Run.of("check-pass", folder).exited(1);

        assertThat(run.err()).contains("bad.ll:1:");
        assertThat(run.out()).contains("1 module failed");
    }
}
