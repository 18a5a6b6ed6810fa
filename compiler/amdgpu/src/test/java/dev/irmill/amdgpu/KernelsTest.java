package dev.irmill.amdgpu;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs each OpenCL kernel in the emulator, and compares its buffer with the host's. */
class KernelsTest {
    @TestFactory
    Stream<DynamicTest> giveTheHostsBuffers() throws IOException {
        return Variants.tests(Sample.in(Sample.FOLDER));
    }
}
