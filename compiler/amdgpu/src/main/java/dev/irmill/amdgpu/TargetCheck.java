package dev.irmill.amdgpu;

import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.amdgpu.isa.Target;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.MetadataNode;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Finds the processor to compile for, and refuses a module that was made for anything else. */
final class TargetCheck {
    private static final String TRIPLE = "amdgcn-amd-amdhsa";
    private static final String VERSION_FLAG = "amdhsa_code_object_version";

    /** Versions 5 and 6 have the same hidden arguments. */
    private static final Set<Long> VERSIONS = Set.of(500L, 600L);

    private static final String LAYOUT = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32"
            + "-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128"
            + "-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";

    private TargetCheck() {}

    /** Also gives a module without a data layout the target's. */
    static Processor processorFor(IrModule module, String requested) {
        if (!module.triple().isEmpty() && !module.triple().matches("amdgcn-[^-]*-amdhsa(-.*)?")) {
            throw CompileException.unsupported(
                    "the module is for " + module.triple() + ", and the AMDGPU back end compiles for " + TRIPLE);
        }
        Processor processor = requested.isEmpty() ? Processor.GFX1100 : Processor.named(requested);
        module.definitions().forEach(function -> checkFunction(function, processor));
        for (MetadataNode flag : module.namedMetadata().getOrDefault("llvm.module.flags", List.of())) {
            ConstantInt version = flag.intAt(2);
            if (VERSION_FLAG.equals(flag.textAt(1)) && version != null && !VERSIONS.contains(version.signed())) {
                throw CompileException.unsupported("code object version " + version.signed() / 100
                        + " is not supported: compile the source for version 6");
            }
        }
        if (!module.inlineAsm().isEmpty()) {
            throw CompileException.unsupported("module-level inline assembly is not supported");
        }
        checkLayout(module);
        return processor;
    }

    static int versionOf(IrModule module) {
        for (MetadataNode flag : module.namedMetadata().getOrDefault("llvm.module.flags", List.of())) {
            ConstantInt version = flag.intAt(2);
            if (VERSION_FLAG.equals(flag.textAt(1)) && version != null) {
                return (int) version.signed() / 100;
            }
        }
        return Target.NEWEST_VERSION;
    }

    private static void checkFunction(Function function, Processor processor) {
        AttributeSet attributes = function.attributes().function();
        String cpu = attributes.string("target-cpu");
        if (cpu != null && !cpu.isEmpty() && !cpu.equals(processor.name())) {
            throw CompileException.unsupported("the function " + function + " is for the processor " + cpu
                    + ", and the AMDGPU back end compiles for " + processor.name());
        }
        if (Objects.requireNonNullElse(attributes.string("target-features"), "").contains("+wavefrontsize64")) {
            throw CompileException.unsupported("wave64", function);
        }
    }

    private static void checkLayout(IrModule module) {
        if (module.layout().text().isEmpty()) {
            module.setLayout(DataLayout.parse(LAYOUT));
        }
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
