package dev.irmill.amdgpu;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Runs each OpenCL kernel in the emulator, and compares its buffer with the host's. */
class KernelsTest {
    @TestFactory
    List<DynamicNode> giveTheHostsBuffers() throws IOException {
        return Variants.inOpenCl(Sample.FOLDER);
    }
}
