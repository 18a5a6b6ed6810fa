package dev.irmill.amdgpu;

import dev.irmill.amdgpu.abi.KernelArguments;
import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.abi.KernelSettings;
import dev.irmill.amdgpu.emit.KernelCode;
import dev.irmill.amdgpu.flow.Regularizer;
import dev.irmill.amdgpu.flow.WaveFlow;
import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.amdgpu.machine.AccessMerger;
import dev.irmill.amdgpu.machine.BranchRelays;
import dev.irmill.amdgpu.machine.DeadCode;
import dev.irmill.amdgpu.machine.Fusion;
import dev.irmill.amdgpu.machine.Hazards;
import dev.irmill.amdgpu.machine.LoadClusters;
import dev.irmill.amdgpu.machine.WaitCounts;
import dev.irmill.amdgpu.machine.WaveBranches;
import dev.irmill.amdgpu.prepare.AddressSpaces;
import dev.irmill.amdgpu.prepare.BrainFloats;
import dev.irmill.amdgpu.prepare.GpuLegality;
import dev.irmill.amdgpu.prepare.NarrowAtomics;
import dev.irmill.amdgpu.prepare.PrivateAtomics;
import dev.irmill.amdgpu.prepare.RefusedCalls;
import dev.irmill.amdgpu.regalloc.Allocator;
import dev.irmill.amdgpu.select.Selector;
import dev.irmill.codegen.branch.BranchFolder;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.codegen.legalize.Legalizer;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.ir.Function;
import dev.irmill.ir.Job;
import dev.irmill.ir.Names;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.sroa.ScalarReplacement;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Takes one kernel without calls from IR to machine code, and logs the steps. */
final class KernelCompiler {
    private static final long FNV_OFFSET = 0xcbf29ce484222325L;
    private static final long FNV_PRIME = 0x100000001b3L;

    /** The entries of the log, in their order. */
    private enum Step {
        SELECT("amdgpu-select"),
        ALLOCATE("amdgpu-regalloc"),
        FOLD("branch-folding"),
        EMIT("amdgpu-emit");

        final String pass;

        Step(String pass) {
            this.pass = pass;
        }
    }

    private final Function function;
    private final KernelSettings settings;
    private final PassLog log;
    private final Job job;
    private final Refusals refusals;
    private Step step = Step.SELECT;
    private int size;
    private long started = System.nanoTime();

    KernelCompiler(Function function, KernelSettings settings, PassLog log, Job job, Refusals refusals) {
        this.function = function;
        this.settings = settings;
        this.log = log;
        this.job = job;
        this.refusals = refusals;
        this.size = function.instructionCount();
    }

    /** Empty if the kernel is refused, for the causes that have then been added. */
    Optional<KernelCode> compile(Processor processor, boolean optimize, boolean keepAnnotations) {
        try {
            KernelInterface kernel = prepare(processor, optimize);
            WaveCode wave = Selector.select(kernel, new WaveFlow(function, job), processor, job, refusals);
            return refusals.isEmpty()
                    ? Optional.of(runMachinePasses(kernel, wave, optimize, keepAnnotations))
                    : Optional.empty();
        } catch (RuntimeException | StackOverflowError e) {
            CompileException failure = CompileException.during(step.pass, function, e);
            if (refusals.isEmpty() || failure.kind() == FailureKind.UNSUPPORTED) {
                refusals.add(failure); // which throws on what is no refusal
            }
            return Optional.empty();
        }
    }

    private KernelInterface prepare(Processor processor, boolean optimize) {
        RefusedCalls.drop(function);
        KernelArguments arguments = KernelArguments.lower(function, refusals);
        if (optimize) {
            ScalarReplacement.runForMachine(function);
        }
        BrainFloats.keepTheirMode(function, settings.mode());
        PrivateAtomics.separate(function);
        new Legalizer(new GpuLegality()).run(function, refusals);
        NarrowAtomics.widen(function);
        AddressSpaces.inferAfterLegalizer(function); // for the accesses that a memcpy has become
        Regularizer.run(function, job, refusals); // after the legalizer, which makes loops
        return new KernelInterface(function, processor, settings, arguments, refusals);
    }

    private KernelCode runMachinePasses(
            KernelInterface kernel, WaveCode wave, boolean optimize, boolean keepAnnotations) {
        MachineFunction code = wave.code();
        if (!keepAnnotations) {
            code.stripAnnotations();
        }
        DeadCode.run(code);
        if (optimize) {
            Fusion.run(wave); // once only real uses are counted
            DeadCode.run(code);
            AccessMerger.run(wave);
            LoadClusters.form(wave);
        }
        finish(code, Step.ALLOCATE);

        Allocator.Spills spills = Allocator.run(wave, kernel, job);
        warnOfStack(kernel.privateBytes());
        finish(code, Step.FOLD);

        // Before the waits, which would make equal tails differ by what each path has under way.
        BranchFolder.Result folded = BranchFolder.run(code, new WaveBranches());
        record(code, fingerprint(code), folded.counts(), new TreeMap<>());
        step = Step.EMIT;

        WaitCounts.insert(wave);
        Hazards.pad(wave);
        BranchRelays.insert(wave); // last, when all sizes are known
        KernelCode result = new KernelCode(kernel, wave, spills);
        long hash = FNV_OFFSET;
        for (byte next : result.bytes()) {
            hash = (hash ^ next) * FNV_PRIME;
        }
        record(code, hash, new TreeMap<>(), result.figures());
        return result;
    }

    private void warnOfStack(int bytes) {
        for (long limit : KernelSettings.numbers(function, "warn-stack-size")) {
            if (bytes > limit) {
                log.warn("the kernel " + function + " has " + bytes + " bytes of private memory, more than " + limit);
            }
        }
    }

    private void finish(MachineFunction code, Step next) {
        record(code, fingerprint(code), new TreeMap<>(), new TreeMap<>());
        step = next;
    }

    private void record(
            MachineFunction code, long fingerprint, SortedMap<String, Integer> rules, SortedMap<String, Long> figures) {
        if (step != Step.FOLD || !rules.isEmpty()) {
            log.add(new PassEntry(
                    Names.display(function.name()),
                    step.pass,
                    PassEntry.BACK_END + step.ordinal(),
                    size,
                    code.size(),
                    fingerprint,
                    rules,
                    List.of(),
                    List.of(),
                    figures));
        }
        long now = System.nanoTime();
        log.addTime(step.pass, now - started);
        started = now;
        size = code.size();
    }

    private static long fingerprint(MachineFunction code) {
        long hash = FNV_OFFSET;
        for (MachineBlock block : code.blocks()) {
            for (int instruction : block.code().toArray()) {
                hash = (hash ^ code.hash(instruction)) * FNV_PRIME;
            }
        }
        return hash;
    }
}
