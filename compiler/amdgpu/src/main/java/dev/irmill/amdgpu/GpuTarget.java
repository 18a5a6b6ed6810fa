package dev.irmill.amdgpu;

import dev.irmill.amdgpu.isa.Kernels;
import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.amdgpu.isa.Target;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Finds what to compile for, and refuses a module that was made for another machine. */
final class GpuTarget {
    /** The flag's present name, and that before LLVM 18. */
    static final List<String> VERSION_FLAGS = List.of("amdhsa_code_object_version", "amdgpu_code_object_version");

    private static final String TRIPLE = "amdgcn-amd-amdhsa";
    private static final String LAYOUT = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32"
            + "-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128"
            + "-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";

    private GpuTarget() {}

    /**
     * A version other than 5 or 6 is left for {@link GpuDemands} to refuse.
     *
     * @param requestedProcessor for functions that name none; it may have settings, as {@code gfx90a:xnack-} does
     */
    static Target of(IrModule module, String requestedProcessor) {
        if (!module.triple().isEmpty() && !module.triple().matches("amdgcn-[^-]*-amdhsa(-.*)?")) {
            throw CompileException.unsupported(
                    "the module is for " + module.triple() + ", and the AMDGPU back end compiles for " + TRIPLE);
        }
        if (!module.layout().text().isEmpty()) {
            checkLayout(module);
        }
        List<String> id = List.of(requestedProcessor.split(":", -1));
        Processor processor = processorOf(module, id.get(0));
        boolean older = VERSION_FLAGS.stream().anyMatch(name -> "500".equals(module.flag(name)));
        if (older && processor.isGeneric()) {
            throw CompileException.unsupported(processor + " needs code object version 6, and the module asks for 5");
        }
        List<String> settings = id.subList(1, id.size());
        for (String setting : settings) {
            if (!setting.matches("(xnack|sramecc)[+-]")
                    || !processor.generation().isCdna()) {
                throw CompileException.unsupported(processor + " has no setting " + setting);
            }
        }
        return new Target(
                processor,
                older ? 5 : 6,
                settingOf("xnack", module, processor, settings),
                settingOf("sramecc", module, processor, settings));
    }

    /** The first kernel that names one decides, or else any function. Those that name another are refused later. */
    private static Processor processorOf(IrModule module, String requested) {
        Processor fallback = requested.isEmpty() ? Processor.DEFAULT : Processor.named(requested);
        List<Function> functions = module.definitions();
        functions.sort(Comparator.comparing(function -> !Kernels.isKernel(function)));
        for (Function function : functions) {
            String name = function.attributes().function().string("target-cpu");
            if (name != null && !name.isEmpty()) {
                return Processor.named(name);
            }
        }
        return fallback;
    }

    /** What the functions' features say of a setting, or else the request. */
    private static Target.Setting settingOf(String name, IrModule module, Processor processor, List<String> requested) {
        if (!processor.generation().isCdna()) {
            return Target.Setting.UNSUPPORTED;
        }
        Set<Target.Setting> named = EnumSet.noneOf(Target.Setting.class);
        for (Function function : module.definitions()) {
            String features =
                    Objects.requireNonNullElse(function.attributes().function().string("target-features"), "");
            named.add(lastOf(List.of(features.split(",", -1)), "+" + name, "-" + name));
        }
        named.remove(Target.Setting.ANY);
        if (named.size() > 1) {
            throw CompileException.unsupported(
                    "one code object cannot hold functions with +" + name + " and with -" + name);
        }
        return named.isEmpty()
                ? lastOf(requested, name + "+", name + "-")
                : named.iterator().next();
    }

    private static Target.Setting lastOf(List<String> words, String on, String off) {
        int order = words.lastIndexOf(on) - words.lastIndexOf(off);
        if (order == 0) {
            return Target.Setting.ANY;
        }
        return order > 0 ? Target.Setting.ON : Target.Setting.OFF;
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
