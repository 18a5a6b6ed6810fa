package dev.irmill.amdgpu;

import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.amdgpu.isa.Target;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.IrModule;
import java.util.List;

/** Finds what to compile for, and refuses a module that was made for another machine. */
final class GpuTarget {
    /** The flag's present name, and that before LLVM 18. */
    static final List<String> VERSION_FLAGS = List.of("amdhsa_code_object_version", "amdgpu_code_object_version");

    private static final String TRIPLE = "amdgcn-amd-amdhsa";
    private static final String LAYOUT = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32"
            + "-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128"
            + "-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";

    private GpuTarget() {}

    /** A version other than 5 or 6 is left for {@link GpuDemands} to refuse. */
    static Target of(IrModule module, String requestedProcessor) {
        if (!module.triple().isEmpty() && !module.triple().matches("amdgcn-[^-]*-amdhsa(-.*)?")) {
            throw CompileException.unsupported(
                    "the module is for " + module.triple() + ", and the AMDGPU back end compiles for " + TRIPLE);
        }
        if (!module.layout().text().isEmpty()) {
            checkLayout(module);
        }
        Processor processor = requestedProcessor.isEmpty() ? Processor.GFX1100 : Processor.named(requestedProcessor);
        boolean older = VERSION_FLAGS.stream().anyMatch(name -> "500".equals(module.flag(name)));
        return new Target(processor, older ? 5 : 6);
    }

    static void supplyMissingLayout(IrModule module) {
        if (module.layout().text().isEmpty()) {
            module.setLayout(DataLayout.parse(LAYOUT));
        }
    }

    private static void checkLayout(IrModule module) {
        DataLayout layout = module.layout();
        for (int space = Space.FLAT_ADDRESS_SPACE; space <= Space.PRIVATE_ADDRESS_SPACE; space++) {
            Space memory = Space.of(module.types().pointer(space));
            if (layout.isBigEndian()
                    || (memory != null
                            && layout.pointerBits(space) != (memory.isSegment() ? Integer.SIZE : Long.SIZE))) {
                throw CompileException.unsupported(
                        "the data layout \"" + layout.text() + "\" is not that of " + TRIPLE);
            }
        }
    }
}
