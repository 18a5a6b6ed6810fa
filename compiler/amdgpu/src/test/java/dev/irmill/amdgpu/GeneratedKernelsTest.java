package dev.irmill.amdgpu;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Runs seeded random kernels against the host. {@code -Dirmill.kernels=500} runs more. */
class GeneratedKernelsTest {
    private static final int COUNT = Integer.getInteger("irmill.kernels", 8);
    private static final int FIRST_SEED = Integer.getInteger("irmill.seed", 1);

    @TestFactory
    List<DynamicNode> giveTheHostsBuffers() throws IOException {
        Path work = Sample.workFolder();
        for (int seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
            Files.writeString(work.resolve("seed" + seed + ".cl"), KernelGenerator.source("seed" + seed, seed));
        }
        return Variants.inOpenCl(work);
    }
}
