package dev.irmill.amdgpu;

import dev.irmill.amdgpu.abi.Callees;
import dev.irmill.amdgpu.abi.KernelSettings;
import dev.irmill.amdgpu.emit.AssemblyWriter;
import dev.irmill.amdgpu.emit.CallTree;
import dev.irmill.amdgpu.emit.CodeObjectWriter;
import dev.irmill.amdgpu.emit.KernelCode;
import dev.irmill.amdgpu.emit.ModuleData;
import dev.irmill.amdgpu.isa.Kernels;
import dev.irmill.amdgpu.isa.Target;
import dev.irmill.amdgpu.prepare.Flattener;
import dev.irmill.amdgpu.prepare.Reoptimizer;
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
import dev.irmill.opt.Tracing;
import dev.irmill.opt.flow.ConstantQueries;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Compiles the kernels of an {@code amdgcn-amd-amdhsa} module to an HSA code object. */
public final class AmdgpuBackend extends TargetBackend {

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
        kernels.removeIf(function -> !Kernels.isKernel(function));
        if (kernels.isEmpty()) {
            log.warn("the module has no kernel, so its code object has no code: other functions only serve kernels");
        }
        // A kernel's settings are its own, whatever its callees' attributes add when they are inlined.
        Map<Function, KernelSettings> settings = new LinkedHashMap<>();
        for (Function kernel : kernels) {
            if (kernel.name().isEmpty()) {
                throw CompileException.invalid("a kernel has no name, so no runtime could launch it");
            }
            settings.put(kernel, KernelSettings.of(kernel, target.processor()));
        }
        prepare(module, settings, options.level(), log, job, refusals);

        ModuleData data = new ModuleData(module, refusals);
        List<Function> functions = module.definitions();
        functions.removeIf(Kernels::isKernel);
        Callees callees = Callees.of(functions);
        Map<Function, KernelUnit> units = new LinkedHashMap<>();
        for (Function function : module.definitions()) {
            KernelSettings own = Objects.requireNonNull(settings.get(function));
            boolean alone =
                    Kernels.isKernel(function) && Callees.callsIn(function).isEmpty();
            units.put(
                    function,
                    new KernelUnit(
                            function,
                            alone ? own : own.forCalls(),
                            alone ? Callees.NONE : callees,
                            target.processor(),
                            log,
                            job,
                            tracing.verifyEach()));
        }
        new MachinePassRunner<>(passes, optimize, log, job, tracing)
                .run(module.definitions(), function -> Objects.requireNonNull(units.get(function)), refusals);
        if (!refusals.isEmpty()) {
            return new Artifacts(null, null);
        }
        List<KernelCode> compiled =
                units.values().stream().map(KernelUnit::result).toList();
        CallTree.addCallees(compiled);
        return new Artifacts(
                options.object() ? CodeObjectWriter.write(compiled, data, target) : null,
                options.assembly() ? AssemblyWriter.write(compiled, data, target) : null);
    }

    /** Leaves the kernels and the functions that they really call, and adds the settings of the latter. */
    private static void prepare(
            IrModule module,
            Map<Function, KernelSettings> settings,
            int level,
            PassLog log,
            Job job,
            Refusals refusals) {
        long started = log.now();
        boolean inlined = Flattener.run(module, settings, job, refusals);
        if (!settings.isEmpty()) {
            KernelSettings shared = KernelSettings.within(settings.values());
            module.definitions().forEach(function -> settings.putIfAbsent(function, shared));
        }
        // A third of the registers may go to arrays, which leaves most kernels enough for the rest.
        Reoptimizer.run(
                module,
                level,
                inlined,
                function -> Objects.requireNonNull(settings.get(function)).vectorLimit() / 3,
                job);
        log.addTime("amdgpu-inline", log.now() - started);
    }
}
