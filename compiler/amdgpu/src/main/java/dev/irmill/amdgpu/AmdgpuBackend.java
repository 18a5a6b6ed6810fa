package dev.irmill.amdgpu;

import dev.irmill.amdgpu.abi.KernelSettings;
import dev.irmill.amdgpu.emit.AssemblyWriter;
import dev.irmill.amdgpu.emit.CodeObjectWriter;
import dev.irmill.amdgpu.emit.KernelCode;
import dev.irmill.amdgpu.emit.ModuleData;
import dev.irmill.amdgpu.isa.Target;
import dev.irmill.amdgpu.prepare.AddressSpaces;
import dev.irmill.amdgpu.prepare.Flattener;
import dev.irmill.codegen.Artifacts;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.codegen.TargetBackend;
import dev.irmill.codegen.demand.ForbiddenCalls;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.schema.ConventionNames;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.opt.flow.ConstantQueries;
import java.util.Arrays;
import java.util.List;

/** Compiles the kernels of an {@code amdgcn-amd-amdhsa} module to an HSA code object. */
public final class AmdgpuBackend extends TargetBackend {
    /** For a module whose kernels have changed since the optimizer saw them. */
    private static final PassList CLEAN_UP =
            PassList.parse("adce,sroa,instcombine,simplifycfg,gvn,instcombine,licm,dse,adce,simplifycfg");

    private static final int SPIR_KERNEL = ConventionNames.number("spir_kernel");

    private final boolean keepAnnotations;

    public AmdgpuBackend() {
        this(true);
    }

    private AmdgpuBackend(boolean keepAnnotations) {
        this.keepAnnotations = keepAnnotations;
    }

    /** A back end that drops all memory annotations before the machine passes. Its code must be just as right. */
    static AmdgpuBackend withoutAnnotations() {
        return new AmdgpuBackend(false);
    }

    @Override
    protected void check(IrModule module, CodegenOptions options, Refusals refusals) {
        Target target = GpuTarget.of(module, options.cpu());
        GpuDemands.tableFor(target.processor()).check(module, refusals);
        if (!module.inlineAsm().isEmpty()) {
            refusals.add("module-level inline assembly", null, "");
        }
    }

    @Override
    protected Artifacts generate(IrModule module, CodegenOptions options, PassLog log, Job job, Refusals refusals) {
        Target target = GpuTarget.of(module, options.cpu());
        GpuTarget.supplyMissingLayout(module);
        boolean optimize = options.level() > 0;
        module.definitions().forEach(Function::canonicalize);
        module.definitions().forEach(ConstantQueries::settle);
        if (ForbiddenCalls.existIn(module)) {
            module.definitions().forEach(CfgEdits::removeUnreachable);
            module.definitions().forEach(function -> ForbiddenCalls.check(function, log));
        }
        List<Function> kernels = module.definitions();
        kernels.removeIf(function -> !isKernel(function));
        if (kernels.isEmpty()) {
            log.warn("the module has no kernel, so its code object has no code: other functions are only inlined");
        }
        List<KernelSettings> settings = kernels.stream()
                .map(kernel -> KernelSettings.of(kernel, target.processor()))
                .toList();
        flatten(module, kernels, optimize, log, job, refusals);
        ModuleData data = new ModuleData(module, refusals);

        KernelCode[] compiled = new KernelCode[kernels.size()];
        Refusals[] met = new Refusals[kernels.size()];
        Arrays.setAll(met, i -> new Refusals());
        try {
            job.forEach(kernels, i -> {
                KernelCompiler compiler = new KernelCompiler(kernels.get(i), settings.get(i), log, job, met[i]);
                compiler.compile(target.processor(), optimize, keepAnnotations).ifPresent(code -> compiled[i] = code);
            });
        } finally {
            Arrays.stream(met).forEach(refusals::addAll);
        }
        if (!refusals.isEmpty()) {
            return new Artifacts(null, null);
        }
        return new Artifacts(
                options.object() ? CodeObjectWriter.write(List.of(compiled), data, target) : null,
                options.assembly() ? AssemblyWriter.write(List.of(compiled), data, target) : null);
    }

    private static boolean isKernel(Function function) {
        return function.callingConvention() == CallingConventions.AMDGPU_KERNEL
                || function.callingConvention() == SPIR_KERNEL;
    }

    private static void flatten(
            IrModule module, List<Function> kernels, boolean optimize, PassLog log, Job job, Refusals refusals) {
        long started = System.nanoTime();
        Flattener flattener = new Flattener(job, refusals);
        boolean changed = false;
        for (Function kernel : kernels) {
            if (kernel.name().isEmpty()) {
                throw CompileException.invalid("a kernel has no name, so no runtime could launch it");
            }
            changed |= flattener.flatten(kernel);
            changed |= AddressSpaces.infer(kernel);
        }
        for (Function function : module.definitions()) {
            if (!isKernel(function)) {
                function.deleteBody();
            }
        }
        if (optimize && changed) {
            Optimizer.run(module, CLEAN_UP, new PassLog(), job);
        }
        log.addTime("amdgpu-inline", System.nanoTime() - started);
    }
}
