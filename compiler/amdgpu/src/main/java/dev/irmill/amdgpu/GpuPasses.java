package dev.irmill.amdgpu;

import static dev.irmill.codegen.pass.MachinePass.checkpoint;
import static dev.irmill.codegen.pass.MachinePass.lowering;
import static dev.irmill.codegen.pass.MachinePass.optional;
import static dev.irmill.codegen.pass.MachinePass.required;

import dev.irmill.amdgpu.abi.FrameMarks;
import dev.irmill.amdgpu.abi.KernelArguments;
import dev.irmill.amdgpu.abi.KernelInterface;
import dev.irmill.amdgpu.abi.KernelSettings;
import dev.irmill.amdgpu.emit.KernelCode;
import dev.irmill.amdgpu.flow.Regularizer;
import dev.irmill.amdgpu.flow.WaveFlow;
import dev.irmill.amdgpu.hazard.Hazards;
import dev.irmill.amdgpu.isa.Kernels;
import dev.irmill.amdgpu.machine.AccessMerger;
import dev.irmill.amdgpu.machine.BranchRelays;
import dev.irmill.amdgpu.machine.DeadCode;
import dev.irmill.amdgpu.machine.DelayHints;
import dev.irmill.amdgpu.machine.DualIssue;
import dev.irmill.amdgpu.machine.Fusion;
import dev.irmill.amdgpu.machine.LoadClusters;
import dev.irmill.amdgpu.machine.MovePairs;
import dev.irmill.amdgpu.machine.ScratchSetup;
import dev.irmill.amdgpu.machine.WaitCounts;
import dev.irmill.amdgpu.machine.WaveBranches;
import dev.irmill.amdgpu.prepare.AddressSpaces;
import dev.irmill.amdgpu.prepare.BrainFloats;
import dev.irmill.amdgpu.prepare.BufferPointers;
import dev.irmill.amdgpu.prepare.CallSites;
import dev.irmill.amdgpu.prepare.DynamicAllocas;
import dev.irmill.amdgpu.prepare.GpuLegality;
import dev.irmill.amdgpu.prepare.NarrowAtomics;
import dev.irmill.amdgpu.prepare.PrivateAtomics;
import dev.irmill.amdgpu.prepare.RefusedCalls;
import dev.irmill.amdgpu.regalloc.Allocator;
import dev.irmill.amdgpu.regalloc.Frames;
import dev.irmill.amdgpu.regalloc.WaveAllocationChecker;
import dev.irmill.amdgpu.select.DivergentResources;
import dev.irmill.amdgpu.select.Selector;
import dev.irmill.amdgpu.select.WordCall;
import dev.irmill.codegen.branch.BranchFolder;
import dev.irmill.codegen.legalize.Legalizer;
import dev.irmill.codegen.pass.CodeForm;
import dev.irmill.codegen.pass.MachinePass;
import dev.irmill.ir.Function;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.opt.sroa.ScalarReplacement;
import java.util.List;

/** The AMDGPU back end's passes, in order. Each comment says why one stands where it does. */
final class GpuPasses {
    static final List<MachinePass<KernelUnit>> TABLE = List.of(
            required("amdgpu-lower-arguments", GpuPasses::lowerArguments),
            // After the arguments that were passed by value have become loads.
            optional("split-slots", unit -> ScalarReplacement.runForMachine(unit.source())),
            required("legalize", GpuPasses::legalize),
            lowering("amdgpu-select", CodeForm.VIRTUAL, GpuPasses::select),
            required("amdgpu-dead-code", unit -> DeadCode.run(unit.code())),
            // Once only real uses are counted.
            optional("amdgpu-fuse", GpuPasses::fuse),
            optional("amdgpu-merge-accesses", unit -> AccessMerger.run(unit.wave())),
            optional("amdgpu-cluster-loads", unit -> LoadClusters.form(unit.wave())),
            checkpoint("amdgpu-select", PassEntry.BACK_END),
            lowering("amdgpu-regalloc", CodeForm.EXPANDED, GpuPasses::allocate),
            required("amdgpu-frame", unit -> Frames.insert(unit.wave(), unit.kernel(), unit.spills())),
            required("amdgpu-scratch-setup", unit -> ScratchSetup.insert(unit.wave(), unit.kernel())),
            checkpoint("amdgpu-regalloc", PassEntry.BACK_END + 1),
            // Before the waits, which would make equal tails differ by what each path has under way.
            MachinePass.<KernelUnit>required(BranchFolder.NAME, GpuPasses::foldBranches)
                    .loggedAt(PassEntry.BACK_END + 2),
            optional("amdgpu-pair-moves", unit -> MovePairs.join(unit.wave())),
            // Before the hazards, which count a pair as one instruction.
            optional("amdgpu-dual-issue", unit -> DualIssue.form(unit.wave())),
            required("amdgpu-wait-counts", unit -> WaitCounts.insert(unit.wave())),
            required("amdgpu-hazards", unit -> Hazards.pad(unit.wave())),
            // After all else that adds instructions, since a hint counts them.
            optional("amdgpu-delay-hints", unit -> DelayHints.insert(unit.wave())),
            // Last, when all sizes are known.
            lowering("amdgpu-relay-branches", CodeForm.LINEAR, unit -> BranchRelays.insert(unit.wave())),
            required("amdgpu-emit", GpuPasses::emit),
            checkpoint("amdgpu-emit", PassEntry.BACK_END + 3));

    private GpuPasses() {}

    private static void lowerArguments(KernelUnit unit) {
        RefusedCalls.drop(unit.source());
        CallSites.prepare(unit.source());
        DynamicAllocas.lower(unit.source());
        unit.setArguments(KernelArguments.lower(unit.source(), unit.callees, unit.refusals()));
    }

    private static void legalize(KernelUnit unit) {
        Function function = unit.source();
        BrainFloats.keepTheirMode(function, unit.settings.mode());
        PrivateAtomics.separate(function);
        BufferPointers.split(function, unit.refusals());
        WordCall.introduce(function);
        new Legalizer(new GpuLegality()).run(function, unit.refusals());
        if (!Kernels.isKernel(function)) {
            FrameMarks.insert(function);
        }
        NarrowAtomics.widen(function);
        AddressSpaces.inferAfterLegalizer(function); // for the accesses that a memcpy has become
        Regularizer.run(function, unit.job, unit.refusals()); // after the legalizer, which makes loops
        while (DivergentResources.separate(function, unit.job)) {
            Regularizer.run(function, unit.job, unit.refusals()); // what such a loop gives may be another's resource
        }
    }

    private static void select(KernelUnit unit) {
        KernelInterface kernel = new KernelInterface(
                unit.source(), unit.processor, unit.settings, unit.arguments(), unit.callees, unit.refusals());
        WaveFlow flow = new WaveFlow(unit.source(), unit.job);
        unit.setSelected(kernel, Selector.select(kernel, flow, unit.processor, unit.job, unit.refusals()));
    }

    private static void fuse(KernelUnit unit) {
        Fusion.run(unit.wave());
        DeadCode.run(unit.code());
    }

    private static void allocate(KernelUnit unit) {
        WaveAllocationChecker checker = unit.verifies ? new WaveAllocationChecker(unit.wave()) : null;
        unit.setSpills(Allocator.run(unit.wave(), unit.kernel(), unit.job));
        if (checker != null) {
            checker.check();
        }
        int bytes = unit.kernel().privateBytes();
        for (long limit : KernelSettings.numbers(unit.source(), "warn-stack-size")) {
            if (bytes > limit) {
                String size = unit.source() + " has " + bytes + " bytes of private memory";
                unit.log.warn(size + ", more than " + limit);
            }
        }
    }

    private static void foldBranches(KernelUnit unit) {
        unit.report(BranchFolder.run(unit.code(), new WaveBranches(unit.processor.generation()))
                .counts());
    }

    private static void emit(KernelUnit unit) {
        KernelCode result = new KernelCode(unit.kernel(), unit.wave(), unit.spills());
        unit.setResult(result);
        unit.measure(result.figures());
    }
}
