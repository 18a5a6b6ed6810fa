package dev.irmill.amdgpu;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Runs the kernels for what LLVM's code cannot be emulated on, or that only this back end finds hard. */
class MoreKernelsTest {
    @TestFactory
    List<DynamicNode> giveTheHostsBuffers() throws IOException {
        return Variants.inOpenCl(Sample.FOLDER.resolve("more"));
    }
}
