package dev.irmill.amdgpu;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Runs kernels with real calls. They are HIP, since OpenCL C has no function pointers and no arrays of variable length. */
class CallsTest {
    @TestFactory
    List<DynamicNode> giveTheHostsBuffers() throws IOException {
        List<DynamicNode> nodes = new ArrayList<>();
        for (String processor : Dialect.PROCESSORS) {
            nodes.add(Variants.tests(
                    Sample.FOLDER.resolve("calls"),
                    new Dialect(true, processor),
                    nodes.isEmpty() || Variants.EVERYWHERE));
        }
        return nodes;
    }
}
