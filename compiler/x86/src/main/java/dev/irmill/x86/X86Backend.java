package dev.irmill.x86;

import dev.irmill.codegen.Artifacts;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.codegen.LocalCopies;
import dev.irmill.codegen.TargetBackend;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.codegen.object.Assembled;
import dev.irmill.codegen.object.ObjectEmitter;
import dev.irmill.codegen.object.OwnSections;
import dev.irmill.codegen.pass.MachinePass;
import dev.irmill.codegen.pass.MachinePassRunner;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.opt.Tracing;
import dev.irmill.x86.emit.ModuleAssembly;
import dev.irmill.x86.rules.Rule;
import dev.irmill.x86.select.RegisterIntrinsics;
import dev.irmill.x86.settings.ModuleSettings;
import dev.irmill.x86.settings.X86Demands;
import java.util.List;
import java.util.function.Consumer;

/** Compiles modules to x86-64 ELF objects and assembly text for the System V ABI. */
public final class X86Backend extends TargetBackend {
    private static final String LAYOUT =
            "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";

    private final List<MachinePass<X86Unit>> passes;
    private final Consumer<Rule> ruleWatcher;

    public X86Backend() {
        this(X86Passes.TABLE);
    }

    X86Backend(List<MachinePass<X86Unit>> passes) {
        this(passes, rule -> {});
    }

    private X86Backend(List<MachinePass<X86Unit>> passes, Consumer<Rule> ruleWatcher) {
        this.passes = passes;
        this.ruleWatcher = ruleWatcher;
    }

    /** A back end that tells of each selection rule as it makes code, on any of its threads. */
    public static X86Backend watchingRules(Consumer<Rule> watcher) {
        return new X86Backend(X86Passes.TABLE, watcher);
    }

    @Override
    protected void check(IrModule module, CodegenOptions options, Refusals refusals) {
        X86Demands.check(module, options.cpu(), refusals);
    }

    @Override
    protected Artifacts generate(
            IrModule module, CodegenOptions options, PassLog log, Job job, Tracing tracing, Refusals refusals) {
        if (module.layout().text().isEmpty()) {
            module.setLayout(DataLayout.parse(LAYOUT));
        }
        if (PassList.LOWERING.concerns(module)) {
            Optimizer.run(module, PassList.LOWERING, new PassLog(), job);
        }
        RegisterIntrinsics.expand(module);
        LocalCopies.make(module);
        int declared = module.functions().size();
        ModuleSettings settings = new ModuleSettings(module, options);
        OwnSections own = new OwnSections(options.functionSections(), options.dataSections());
        ObjectEmitter emitter = new ObjectEmitter(module, options.positionIndependent(), own);
        List<Function> functions = module.definitions();
        functions.removeIf(function -> function.linkage() == Linkage.AVAILABLE_EXTERNALLY);
        ModuleAssembly written = new ModuleAssembly(emitter, log, job);
        try {
            written.assembleModuleLevel(module.inlineAsm());
        } catch (CompileException failure) {
            refusals.add(failure);
        }
        X86Unit.Context context =
                new X86Unit.Context(settings, options, tracing.verifyEach(), log, emitter, written, ruleWatcher);
        new MachinePassRunner<>(passes, options.level() > 0, log, job, tracing)
                .run(functions, function -> new X86Unit(function, context), refusals);
        module.sortFunctionsFrom(declared);

        long start = log.now();
        Assembled assembled = refusals.isEmpty() ? written.finish() : Assembled.NOTHING;
        // Writing the object also finds what is refused among the variables.
        byte[] object = options.object() || !refusals.isEmpty() ? emitter.object(assembled, refusals) : null;
        byte[] assembly = options.assembly() && refusals.isEmpty()
                ? emitter.assembly(assembled, written.listing(), refusals)
                : null;
        log.addTime("object", log.now() - start);
        return new Artifacts(object, assembly);
    }
}
