package dev.irmill.x86;

import dev.irmill.codegen.Artifacts;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.codegen.LocalCopies;
import dev.irmill.codegen.TargetBackend;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.codegen.object.ObjectEmitter;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.log.PassLog;
import dev.irmill.x86.settings.ModuleSettings;
import dev.irmill.x86.settings.X86Demands;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Compiles modules to x86-64 ELF objects and assembly text for the System V ABI. */
public final class X86Backend extends TargetBackend {
    /** What tests can have done besides. */
    public enum Check {
        /** Prove each register allocation right, which is slow. */
        ALLOCATION,
        /** Remove every memory annotation after selection, which must leave the code right. */
        WITHOUT_ANNOTATIONS
    }

    private static final String LAYOUT =
            "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";

    private final Set<Check> checks;

    public X86Backend() {
        this(Set.of());
    }

    public X86Backend(Set<Check> checks) {
        this.checks = Set.copyOf(checks);
    }

    @Override
    protected void check(IrModule module, CodegenOptions options, Refusals refusals) {
        X86Demands.check(module, options.cpu(), refusals);
    }

    @Override
    protected Artifacts generate(IrModule module, CodegenOptions options, PassLog log, Job job, Refusals refusals) {
        if (module.layout().text().isEmpty()) {
            module.setLayout(DataLayout.parse(LAYOUT));
        }
        LocalCopies.make(module);
        int declared = module.functions().size();
        ModuleSettings settings = new ModuleSettings(module, options);
        ObjectEmitter emitter = new ObjectEmitter(module, options.positionIndependent());
        List<Function> functions = module.definitions();
        functions.removeIf(function -> function.linkage() == Linkage.AVAILABLE_EXTERNALLY);
        Map<Function, Refusals> refused = new ConcurrentHashMap<>();
        job.forEachRun(
                functions, run -> new FunctionCompiler(run, options, settings, checks, log, refused).compile(emitter));
        for (Function function : functions) {
            if (refused.containsKey(function)) {
                refusals.addAll(refused.get(function));
            }
        }
        module.sortFunctionsFrom(declared);

        long start = System.nanoTime();
        // Writing the object also finds what is refused among the variables.
        byte[] object = options.object() || !refusals.isEmpty() ? emitter.object(refusals) : null;
        byte[] assembly = options.assembly() && refusals.isEmpty() ? emitter.assembly(refusals) : null;
        log.addTime("object", System.nanoTime() - start);
        return new Artifacts(object, assembly);
    }
}
