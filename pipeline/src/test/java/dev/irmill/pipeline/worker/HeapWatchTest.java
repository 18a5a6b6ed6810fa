package dev.irmill.pipeline.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.testing.Command;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeapWatchTest {
    /** Fills the heap of a JVM of its own in steps, and prints how many hundredths were in use at the alarm. */
    static final class Hoarder {
        private static final int PIECE = 1 << 10;

        public static void main(String[] args) throws InterruptedException {
            Runtime runtime = Runtime.getRuntime();
            CountDownLatch alarmed = new CountDownLatch(1);
            List<byte[]> hoard = new ArrayList<>();
            try (HeapWatch.Alarm unused = HeapWatch.INSTANCE.set(alarmed::countDown)) {
                long percent;
                do {
                    for (long i = 0; i < runtime.maxMemory() / 50 / PIECE; i++) {
                        hoard.add(new byte[PIECE]);
                    }
                    System.gc();
                    percent = 100 * (runtime.totalMemory() - runtime.freeMemory()) / runtime.maxMemory();
                } while (!alarmed.await(percent > 91 ? 60_000 : 0, TimeUnit.MILLISECONDS));
                System.out.print(hoard.isEmpty() ? 0 : percent);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseParallelGC", "-XX:+UseSerialGC", "-XX:+UseG1GC"})
    void theAlarmComesWhenTheHeapIsNearlyFullAndBeforeItIs(String collector) {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        String classes = System.getProperty("java.class.path");

        Command run = Command.run(
                java,
                collector,
                "-XX:-UseAdaptiveSizePolicy",
                "-Xms128m",
                "-Xmx128m",
                "-cp",
                classes,
                Hoarder.class.getName());

        assertThat(Integer.parseInt(run.succeeded().text())).isBetween(88, 96);
    }
}
