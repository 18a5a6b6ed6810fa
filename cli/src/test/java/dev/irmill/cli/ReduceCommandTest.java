package dev.irmill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReduceCommandTest {
    private static final String MODULE = """
            %pair = type { i32, i32 }

            @table = internal constant [2 x %pair] [%pair { i32 1, i32 2 }, %pair { i32 3, i32 4 }]
            @other = alias i32 (i32), ptr @helper

            define internal i32 @helper(i32 %x) nounwind {
              %slot = getelementptr inbounds [2 x %pair], ptr @table, i32 0, i32 %x, i32 1
              %value = load i32, ptr %slot, !range !0
              ret i32 %value
            }

            define i32 @f(i32 %x, i32 %y) {
            entry:
              %small = icmp ult i32 %x, 2
              br i1 %small, label %look, label %divide
            look:
              %found = call i32 @helper(i32 %x)
              br label %end
            divide:
              %sum = add nsw i32 %x, %y
              %rest = urem i32 %sum, %y
              br label %end
            end:
              %result = phi i32 [ %found, %look ], [ %rest, %divide ]
              ret i32 %result
            }

            !0 = !{i32 0, i32 5}
            """;

    @TempDir
    private Path folder;

    private Path file(String name, String text) throws IOException {
        Path file = Files.writeString(folder.resolve(name), text);
        assertThat(file.toFile().setExecutable(true)).isTrue();
        return file;
    }

    @Test
    void aScriptKeepsWhatItLooksForOnAnyNumberOfThreads() throws IOException {
        Path script = file("has.sh", "#!/bin/sh\ngrep -q \"$1\" \"$2\"\n");
        Path input = file("in.ll", MODULE);
        Path output = folder.resolve("out.ll");

        Run run = Run.of("reduce", input, "--test", script, "--test-arg", "urem", "-o", output, "-j", 3)
                .exited(0);

        assertThat(output)
                .content()
                .isEqualToIgnoringWhitespace("define i32 @f() { entry: %rest = urem i32 0, 0 ret i32 0 }");
        assertThat(run.err()).contains("bytes after", "Reduced");
        assertThat(Run.of("reduce", input, "--test", script, "--test-arg", "urem", "-j", 1)
                        .out())
                .isEqualTo(Files.readString(output));
    }

    @Test
    void aFailureKeepsItsCause() throws IOException {
        Path input = file("in.ll", MODULE.replace("(i32 %x) nounwind", "(i32 %x) nounwind sanitize_address"));

        Run run = Run.of("reduce", input, "--same", "failure").exited(0);

        assertThat(run.out()).contains("sanitize_address").doesNotContain("nounwind", "urem", "@table");
    }

    @Test
    void aTextThatCannotBeReadLosesLines() throws IOException {
        Path input = file("in.ll", MODULE.replace("urem", "remainder"));

        Run run = Run.of("reduce", input, "--same", "failure").exited(0);

        assertThat(run.out()).contains("remainder").hasLineCount(2);
    }

    @Test
    void whatShowsNothingIsNotReduced() throws IOException {
        Path input = file("in.ll", MODULE);
        Path output = folder.resolve("out.ll");

        assertThat(Run.of("reduce", input, "--test", "false", "-o", output)
                        .exited(1)
                        .err())
                .contains("does not hold");
        assertThat(Run.of("reduce", input, "--same", "failure").exited(1).err()).contains("compiles");
        assertThat(Run.of("reduce", input, "--same", "check-pass").exited(1).err())
                .contains("no disagreement");
        assertThat(Run.of("reduce", input, "--test", "no-such-script").exited(2).err())
                .contains("no-such-script");
        assertThat(Run.of("reduce", input, "--test", "true", "-o", input)
                        .exited(2)
                        .err())
                .contains("overwrite");
        Run.of("reduce", input).exited(2);
        assertThat(output).doesNotExist();
        assertThat(input).hasContent(MODULE);
    }
}
