package dev.irmill.amdgpu;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the kernels for what LLVM's code cannot be emulated on, or that only this back end finds hard. */
class MoreKernelsTest {
    @TestFactory
    Stream<DynamicTest> giveTheHostsBuffers() throws IOException {
        return Variants.tests(Sample.in(Sample.FOLDER.resolve("more")));
    }
}
