package dev.irmill.amdgpu;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs seeded random kernels against the host. {@code -Dirmill.kernels=500} runs more. */
class GeneratedKernelsTest {
    private static final int COUNT = Integer.getInteger("irmill.kernels", 8);

    @TestFactory
    Stream<DynamicTest> giveTheHostsBuffers() throws IOException {
        Path work = Sample.workFolder();
        for (int seed = 1; seed <= COUNT; seed++) {
            Files.writeString(work.resolve("seed" + seed + ".cl"), KernelGenerator.source("seed" + seed, seed));
        }
        return Variants.tests(Sample.in(work));
    }
}
