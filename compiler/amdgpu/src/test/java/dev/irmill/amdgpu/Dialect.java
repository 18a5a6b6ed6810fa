package dev.irmill.amdgpu;

import java.util.ArrayList;
import java.util.List;

/** How clang reads the kernels: as OpenCL C or as HIP, and for which processor. */
record Dialect(boolean hip, String processor) {
    /** One processor of each generation. {@code -Dirmill.gpus=gfx950,gfx1151} names others. */
    static final List<String> PROCESSORS = List.of(
            System.getProperty("irmill.gpus", "gfx1100,gfx90a,gfx942,gfx1201").split(",", -1));

    static Dialect openCl(String processor) {
        return new Dialect(false, processor);
    }

    static List<String> target(String processor) {
        return List.of("--target=amdgcn-amd-amdhsa", "-mcpu=" + processor, "-nogpulib");
    }

    List<String> flags() {
        if (hip) {
            return List.of(
                    "-x", "hip", "--offload-arch=" + processor, "--offload-device-only", "-nogpuinc", "-nogpulib");
        }
        List<String> flags = new ArrayList<>(target(processor));
        flags.addAll(List.of("-x", "cl", "-cl-std=CL2.0", "-cl-no-stdinc", "-cl-fp32-correctly-rounded-divide-sqrt"));
        return flags;
    }

    /** What clang calls the IR of a kernel. */
    String outputOf(String name) {
        return hip ? name + "-hip-amdgcn-amd-amdhsa-" + processor + ".ll" : name + ".ll";
    }

    @Override
    public String toString() {
        return (hip ? "HIP on " : "OpenCL on ") + processor;
    }
}
