package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Real merges in x86 code, and what the log says of them. */
class BranchFoldingTest {
    private static final String TWO_ARMS = """
            @a = external dso_local global i32
            @b = external dso_local global i32
            declare void @left()
            declare void @right()
            define void @arms(i1 %which) {
              br i1 %which, label %l, label %r
            l:
              call void @left()
              store volatile i32 1001, ptr @a
              store volatile i32 1002, ptr @b
              ret void
            r:
              call void @right()
              store volatile i32 1001, ptr @a
              store volatile i32 LAST, ptr @b
              ret void
            }
            """;

    // Sizes in bytes.
    private static final int TWO_STORES = 20;
    private static final int LONG_JUMP = 5;

    private static List<PassEntry> log(String lastValue) {
        PassLog log = new PassLog();
        Workbench.compile(IrReader.parse(TWO_ARMS.replace("LAST", lastValue)), 2, true, log);
        return log.entries();
    }

    private static long codeSize(List<PassEntry> entries) {
        return entries.stream()
                .mapToLong(entry -> entry.figures().getOrDefault("codeSize", 0L))
                .sum();
    }

    private static int count(List<PassEntry> entries, String rule) {
        return entries.stream()
                .mapToInt(entry -> entry.rules().getOrDefault(rule, 0))
                .sum();
    }

    @Test
    void equalTailsAreSharedAndTheSavingIsLogged() {
        List<PassEntry> equal = log("1002");
        List<PassEntry> unequal = log("1003");

        assertThat(count(equal, "tails-merged")).isPositive();
        assertThat(count(equal, "bytes-saved") - count(unequal, "bytes-saved"))
                .isGreaterThanOrEqualTo(TWO_STORES - LONG_JUMP);
        assertThat(codeSize(unequal) - codeSize(equal)).isGreaterThanOrEqualTo(TWO_STORES - LONG_JUMP);
    }
}
