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
import dev.irmill.codegen.pass.MachinePass;
import dev.irmill.codegen.pass.MachinePassRunner;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.opt.Tracing;
import dev.irmill.opt.flow.ConstantQueries;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Compiles the kernels of an {@code amdgcn-amd-amdhsa} module to an HSA code object. */
public final class AmdgpuBackend extends TargetBackend {
    /** For a module whose kernels have changed since the optimizer saw them. */
    private static final PassList CLEAN_UP =
            PassList.parse("adce,sroa,instcombine,simplifycfg,gvn,instcombine,licm,dse,adce,simplifycfg");

    private final List<MachinePass<KernelUnit>> passes;

    public AmdgpuBackend() {
        this(GpuPasses.TABLE);
    }

    AmdgpuBackend(List<MachinePass<KernelUnit>> passes) {
        this.passes = passes;
    }

    @Override
    protected void check(IrModule module, CodegenOptions options, Refusals refusals) {
        GpuDemands.check(module, options.cpu(), refusals);
    }

    @Override
    protected Artifacts generate(
            IrModule module, CodegenOptions options, PassLog log, Job job, Tracing tracing, Refusals refusals) {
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
        kernels.removeIf(function -> !GpuTarget.isKernel(function));
        if (kernels.isEmpty()) {
            log.warn("the module has no kernel, so its code object has no code: other functions are only inlined");
        }
        // A kernel's settings are its own, whatever its callees' attributes add when they are inlined.
        Map<Function, KernelSettings> settings = new HashMap<>();
        kernels.forEach(kernel -> settings.put(kernel, KernelSettings.of(kernel, target.processor())));
        flatten(module, kernels, optimize, log, job, refusals);
        ModuleData data = new ModuleData(module, refusals);

        Map<Function, KernelUnit> units = new LinkedHashMap<>();
        for (Function kernel : kernels) {
            KernelSettings own = Objects.requireNonNull(settings.get(kernel));
            units.put(kernel, new KernelUnit(kernel, own, target.processor(), log, job, tracing.verifyEach()));
        }
        new MachinePassRunner<>(passes, optimize, log, job, tracing)
                .run(kernels, kernel -> Objects.requireNonNull(units.get(kernel)), refusals);
        if (!refusals.isEmpty()) {
            return new Artifacts(null, null);
        }
        List<KernelCode> compiled =
                units.values().stream().map(KernelUnit::result).toList();
        return new Artifacts(
                options.object() ? CodeObjectWriter.write(compiled, data, target) : null,
                options.assembly() ? AssemblyWriter.write(compiled, data, target) : null);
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
            if (!GpuTarget.isKernel(function)) {
                function.deleteBody();
            }
        }
        if (optimize && changed) {
            Optimizer.run(module, CLEAN_UP, new PassLog(), job);
        }
        log.addTime("amdgpu-inline", System.nanoTime() - started);
    }
}
