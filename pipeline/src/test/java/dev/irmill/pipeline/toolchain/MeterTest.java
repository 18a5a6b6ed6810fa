package dev.irmill.pipeline.toolchain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.log.PassLog;
import dev.irmill.pipeline.summary.Counters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MeterTest {
    /** Answers as perf does on a processor with two kinds of core, and runs the command. */
    private static final String PERF = """
            #!/bin/sh
            until [ "$1" = -o ]; do shift; done
            printf '# started\\n\\n700,,cpu_core/instructions/u,1,100.00,,\\n42,,cpu_atom/instructions/u,1,100.00,,\\n' > "$2"
            shift 3
            exec "$@"
            """;

    private static final String BUSY = "i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done; exit 3";

    @TempDir
    private Path folder;

    private Map<String, Long> measure(Meter meter) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(meter.around(List.of("sh", "-c", BUSY)))
                .directory(folder.toFile())
                .start();
        assertThat(process.waitFor()).isEqualTo(3);
        PassLog log = new PassLog();
        meter.enter(folder, log);
        assertThat(log.counters().get(Counters.CPU_NANOS)).isPositive();
        return log.counters();
    }

    private Meter withPerf(String script) throws IOException {
        Path perf = Files.writeString(folder.resolve("perf"), script);
        assertThat(perf.toFile().setExecutable(true)).isTrue();
        return new Meter(perf.toString());
    }

    @Test
    void countsInstructionsWherePerfCan() throws IOException, InterruptedException {
        assertThat(measure(withPerf(PERF))).containsEntry(Counters.INSTRUCTIONS, 742L);
    }

    @Test
    void takesTheCpuTimeAloneWhereItCannotOrIsMissing() throws IOException, InterruptedException {
        assertThat(measure(withPerf(PERF.replaceAll("700|42", "<not supported>"))))
                .containsOnlyKeys(Counters.CPU_NANOS);
        assertThat(measure(new Meter("no-such-program"))).containsOnlyKeys(Counters.CPU_NANOS);
    }
}
