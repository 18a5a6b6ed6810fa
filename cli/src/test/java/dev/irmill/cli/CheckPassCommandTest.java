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
    void aModuleThatCannotBeReadFailsTheCheck() throws IOException {
        Files.writeString(folder.resolve("bad.ll"), "define");

        Run run = Run.of("check-pass", folder).exited(1);

        assertThat(run.err()).contains("bad.ll:1:");
        assertThat(run.out()).contains("1 module failed");
    }
}
